import { retry } from '@octokit/plugin-retry';
import { Octokit } from '@octokit/rest';
import { readDiff } from '../../src/freeze/diff.ts';
import { type PublishOptions, publish } from '../../src/github/publish.ts';
import { fileOf } from '../../src/report/assemble.ts';
import type { Report } from '../../src/report/schema.ts';
import { checked, type Observation } from '../../src/verdict/evidence.ts';
import { reportOf } from '../report/sample.ts';
import { BOT, type FakeGitHub } from '../support/fake-github/index.ts';
import { reviewComments } from '../support/fake-github/review-routes.ts';
import type { Grant } from '../support/fake-github/state.ts';
import { commit, type Files, pullRequest } from '../support/repository.ts';

const source = (...changed: number[]) =>
  Array.from({ length: 60 }, (_, n) => `${changed.includes(n + 1) ? 'new' : 'old'} ${n + 1}\n`).join('');

/** Its diff shows lines 1 to 6 and 27 to 33. */
const CHANGE: [Files, Files] = [{ 'src/total.js': source() }, { 'src/total.js': source(3, 30) }];

/** A pull request and a client for it, without the throttling plugin, whose pauses the Action's tests sit through. */
export function opened(
  github: FakeGitHub,
  { login = BOT, permissions = undefined as Grant['permissions'] | undefined, change = CHANGE } = {},
) {
  const clone = pullRequest(...change);
  const pull = github.open(clone);
  const client = new (Octokit.plugin(retry))({
    auth: github.token(permissions, login),
    baseUrl: github.apiUrl,
    retry: { retryAfterBaseValue: 1 },
    log: { debug() {}, info() {}, warn() {}, error() {} },
  });
  return {
    clone,
    pull,
    client,
    inline: reviewComments(github.state),
    push() {
      commit(clone, {});
      github.push(clone, pull);
    },
    /** A report on the head, with what the gates and the pair found. */
    async reporting(gates: Observation[], pair?: Observation[]): Promise<Report> {
      const files = (await readDiff(`${clone}/.git`, 'main', 'HEAD')).map(fileOf);
      return { ...reportOf([checked('test', gates, '12 tests passed')], pair, pull.head.sha), files };
    },
    post: (report = reportOf([checked('test', [], '12 tests passed')]), options?: PublishOptions) =>
      publish(client, { ...github.targetOf(pull), kind: 'pull' }, report, options),
  };
}
