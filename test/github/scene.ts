import { retry } from '@octokit/plugin-retry';
import { Octokit } from '@octokit/rest';
import { readAssignment } from '../../src/github/assignment.ts';
import { obey } from '../../src/github/commands/obey.ts';
import { commandOfEvent } from '../../src/github/commands/order.ts';
import type { Account } from '../../src/github/commands/record.ts';
import { summaryOpening } from '../../src/github/comment-state.ts';
import type { KnownWitness, Report } from '../../src/report/schema.ts';
import { BOT, type FakeGitHub, READ_ONLY } from '../support/fake-github/index.ts';
import type { Grant, Role } from '../support/fake-github/state.ts';
import { commit, pullRequest } from '../support/repository.ts';

/** Without the throttling plugin, which pauses between writes. */
export function clientOf(github: FakeGitHub, permissions?: Grant['permissions']) {
  return new (Octokit.plugin(retry))({
    auth: github.token(permissions),
    baseUrl: github.apiUrl,
    retry: { retryAfterBaseValue: 1 },
    log: { debug() {}, info() {}, warn() {}, error() {} },
  });
}

/** An open pull request, and what people and runs do to it. Every assignment is read with a read-only token. */
export function scene(github: FakeGitHub, clone = pullRequest({ 'a.md': 'a' }, { 'a.md': 'b' }), title?: string) {
  const pull = github.open(clone, title);

  async function hear({ name, payload }: { name: string; payload: unknown }, account?: Account) {
    const order = commandOfEvent(name, payload);
    return order && obey(clientOf(github), JSON.parse(JSON.stringify(order)), account);
  }

  return {
    pull,
    hear,
    say: (login: string, body: string, role?: Role) => hear(github.comment(pull, login, body, role)),
    read: (account?: Account) => readAssignment(clientOf(github, READ_ONLY), github.subjectOf(pull), account),
    push: () => {
      commit(clone, {});
      return github.push(clone, pull);
    },
    summarise(report: Report, known: KnownWitness[] = [], login = BOT) {
      const about = { ...report, frozen: { ...report.frozen, head: pull.head.sha } };
      return github.comment(pull, login, summaryOpening(about, known, 30_000)).comment;
    },
    replies: () => github.state.comments.filter(({ body }) => body.startsWith('<!-- pair-verify:command')),
    lastComment: () => github.state.comments.at(-1)?.body,
  };
}
