import { git, tempDir } from '../repository.ts';
import { peopleOf } from './people.ts';
import { REPOSITORY, serve } from './server.ts';
import { type Grant, type Pull, type State, userOf } from './state.ts';

export const BOT = 'github-actions[bot]';
export const WRITE = { contents: 'read', checks: 'write', 'pull-requests': 'write', issues: 'read' } as const;
export const READ_ONLY = { contents: 'read', checks: 'read', 'pull-requests': 'read', issues: 'read' } as const;

export type FakeGitHub = Awaited<ReturnType<typeof startGitHub>>;

export async function startGitHub() {
  const state: State = {
    gitDir: tempDir(),
    tokens: new Map(),
    pulls: [],
    comments: [],
    checkRuns: [],
    issues: [],
    reviews: [],
    roles: new Map(),
    queue: [],
    lastId: 0,
  };
  git(state.gitDir, 'init', '--quiet', '--bare');

  const people = peopleOf(state);

  /** Moves the pull request to the clone's HEAD. As for a fork, no branch of the repository holds the commit. */
  function push(clone: string, pull: Pull) {
    git(clone, 'push', '--quiet', '--force', state.gitDir, `HEAD:refs/pull/${pull.number}/head`);
    pull.head = { ...pull.head, sha: git(clone, 'rev-parse', 'HEAD') };
    return people.pullEvent('synchronize', pull);
  }

  /** Moves a branch to the clone's `main`. */
  function pushBase(clone: string, branch = 'main') {
    git(clone, 'push', '--quiet', '--force', state.gitDir, `main:refs/heads/${branch}`);
  }

  return {
    ...(await serve(state)),
    ...people,
    state,
    push,
    pushBase,
    /** Opens a pull request for a clone from `pullRequest`. */
    open(clone: string, title = 'Change', branch = 'main') {
      const base = { ref: branch, sha: git(clone, 'rev-parse', 'main') };
      const pull: Pull = {
        number: ++state.lastId,
        title,
        body: null,
        merged: false,
        state: 'open',
        user: userOf('author'),
        head: { sha: '' },
        base,
      };
      pushBase(clone, branch);
      push(clone, pull);
      state.pulls.push(pull);
      return pull;
    },
    token(permissions: Grant['permissions'] = WRITE, login = BOT) {
      const token = `dummy-${crypto.randomUUID()}`;
      state.tokens.set(token, { login, permissions });
      return token;
    },
    subjectOf: (pull: Pull) => ({ ...REPOSITORY, kind: 'pull' as const, number: pull.number, head: pull.head.sha }),
    targetOf: (pull: Pull) => ({ ...REPOSITORY, number: pull.number, head: pull.head.sha }),
  };
}

/** Runs a test against a fresh fake, and fails it on an unexpected call, a refused body or an upset never reached. */
export async function withGitHub(work: (github: FakeGitHub) => Promise<void>) {
  const github = await startGitHub();
  try {
    await work(github);
  } finally {
    github.close();
    expect(github.faults).toEqual([]);
  }
  expect(github.upsets).toEqual([]);
}
