import { git, tempDir } from '../repository.ts';
import { REPOSITORY } from './server.ts';
import { addComment, type Pull, type Review, type Role, type State, userOf } from './state.ts';

const repository = {
  id: 1,
  name: REPOSITORY.repo,
  full_name: `${REPOSITORY.owner}/${REPOSITORY.repo}`,
  owner: { login: REPOSITORY.owner },
  default_branch: 'main',
};

/** A webhook. Its payload is fixed now, as GitHub fixes it when the event happens. */
export function event(name: string, payload: object, sender = 'author') {
  return { name, payload: structuredClone({ repository, sender: userOf(sender), ...payload }) };
}

function pullEvent(action: string, pull: Pull, more: object = {}) {
  return event('pull_request', { action, number: pull.number, pull_request: pull, ...more });
}

/** What people do on GitHub. Each deed that sends a webhook gives its `name` and `payload`. */
export function peopleOf(state: State) {
  return {
    pullEvent,
    /** Without a `role`, the person keeps the one they had. */
    comment(pull: Pull, login: string, body: string, role?: Role) {
      if (role) state.roles.set(login, role);
      const comment = addComment(state, pull.number, login, body);
      const issue = { number: pull.number, state: pull.state, pull_request: {} };
      return { ...event('issue_comment', { action: 'created', issue, comment }, login), comment };
    },
    edit(pull: Pull, fields: Partial<Pick<Pull, 'title' | 'body'>>) {
      const changes = Object.fromEntries(Object.keys(fields).map((key) => [key, { from: pull[key as 'title'] ?? '' }]));
      return pullEvent('edited', Object.assign(pull, fields), { changes });
    },
    review(pull: Pull, login: string, verdict: Review['state'] = 'APPROVED', role: Role = 'write') {
      state.roles.set(login, role);
      const review = { pull: pull.number, user: userOf(login), state: verdict, commit_id: pull.head.sha };
      state.reviews.push(review);
      const payload = { action: 'submitted', pull_request: pull, review: { ...review, state: verdict.toLowerCase() } };
      return { ...event('pull_request_review', payload, login), review };
    },
    /** Presses "Run pair" on the App's check run. */
    pressRunPair(pull: Pull, login: string, role: Role = 'write') {
      state.roles.set(login, role);
      const check_run = { head_sha: pull.head.sha, external_id: `${pull.number}:run`, pull_requests: [] };
      const requested_action = { identifier: 'run-pair' };
      return event('check_run', { action: 'requested_action', check_run, requested_action }, login);
    },
    /** Makes it a pull request from a fork. */
    fork(pull: Pull) {
      pull.base.repo = { id: 1 };
      pull.head.repo = { id: 1001 };
    },
    /** Opens an issue, and gives its number. */
    issue(title: string, body: string) {
      state.issues.push({ number: ++state.lastId, title, body });
      return state.lastId;
    },
    /** Puts a pull request at the end of the merge queue, and builds its group on the one before. */
    enqueue(pull: Pull) {
      const base_ref = `refs/heads/${pull.base.ref}`;
      const base_sha = state.queue.at(-1)?.head ?? git(state.gitDir, 'rev-parse', base_ref);
      const head_ref = `refs/heads/gh-readonly-queue/${pull.base.ref}/pr-${pull.number}-${base_sha}`;
      const work = tempDir();
      git(work, 'clone', '--quiet', '--shared', '--no-checkout', state.gitDir, '.');
      git(work, 'checkout', '--quiet', '--detach', base_sha);
      git(work, 'merge', '--quiet', '--no-ff', '-m', `Merge pull request #${pull.number}`, pull.head.sha);
      git(work, 'push', '--quiet', '--force', state.gitDir, `HEAD:${head_ref}`);
      const head = git(work, 'rev-parse', 'HEAD');
      state.queue.push({ pull, head });
      const merge_group = { head_sha: head, head_ref, base_sha, base_ref };
      return { ...event('merge_group', { action: 'checks_requested', merge_group }), head };
    },
  };
}
