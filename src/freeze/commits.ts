import { Unverifiable, WrongCall } from '../errors.ts';
import { askGit, git, tryGit } from './git.ts';

/** Where to fetch commits that the clone lacks. */
export interface Remote {
  url: string;
  /** The value of an HTTP Authorization header. It travels in git's environment and is never stored. */
  authorization?: string;
}

export interface Fetching {
  /** Default: the clone's `origin`. */
  remote?: Remote;
  signal?: AbortSignal;
}

export interface Commits {
  /** The tip of the base branch. It supplies the rules. */
  tip: string;
  /** The merge base. Every comparison is against it. */
  base: string;
  head: string;
}

const FETCH_TIMEOUT_MS = 600_000;
const DEEPENINGS = ['--deepen=64', '--deepen=1024', '--unshallow'];
const COMMIT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk'];

async function fetchObjects(dir: string, ids: string[], flags: string[], { remote, signal }: Fetching): Promise<void> {
  const env: Record<string, string> = remote?.authorization
    ? {
        GIT_CONFIG_COUNT: '1',
        GIT_CONFIG_KEY_0: 'http.extraHeader',
        GIT_CONFIG_VALUE_0: `Authorization: ${remote.authorization}`,
      }
    : {};
  const quiet = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  const args = ['fetch', ...quiet, ...flags, '--stdin', '--', remote?.url ?? 'origin'];
  const { ok, problem } = await tryGit(dir, args, {
    input: `${ids.join('\n')}\n`,
    env,
    timeoutMs: FETCH_TIMEOUT_MS,
    signal,
  });
  if (ok) return;
  const remedy = 'Give git access to the remote, or fetch the history first: git fetch --unshallow';
  throw new Unverifiable('fetch-failed', `the clone lacks history, and fetching it failed: ${problem}`, remedy);
}

function lookUp(dir: string, ref: string): Promise<string | undefined> {
  return askGit(dir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

async function isShallow(dir: string): Promise<boolean> {
  return (await askGit(dir, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

/** The commit that `ref` names. A full commit id that the clone lacks is fetched. */
export async function resolveCommit(dir: string, ref: string, fetching: Fetching): Promise<string> {
  const known = (await lookUp(dir, ref)) ?? (await lookUp(dir, `origin/${ref}`));
  if (known) return known;
  if (!COMMIT_ID.test(ref) || !(fetching.remote ?? (await askGit(dir, ['remote', 'get-url', 'origin'])))) {
    throw new WrongCall(`"${ref}" is no branch, tag or commit of this clone. Check the name, or fetch it first.`);
  }
  // A complete clone must not become shallow.
  const complete = (await lookUp(dir, 'HEAD')) && !(await isShallow(dir));
  await fetchObjects(dir, [ref], complete ? [] : ['--depth=1'], fetching);
  return ref;
}

async function defaultBranch(dir: string): Promise<string> {
  for (const name of DEFAULT_BRANCHES) if (await lookUp(dir, name)) return name;
  throw new WrongCall(`Found no default branch (tried ${DEFAULT_BRANCHES.join(', ')}). Name one with --base.`);
}

/** In a shallow clone, a common ancestor is the merge base only if no cut-off history could hold a later one. */
async function provenMergeBase(dir: string, tip: string, head: string): Promise<string | undefined> {
  const base = await askGit(dir, ['merge-base', tip, head]);
  if (!base || !(await isShallow(dir))) return base;
  return (await askGit(dir, ['rev-list', '--max-parents=0', tip, head, `^${base}`])) ? undefined : base;
}

async function mergeBase(dir: string, tip: string, head: string, fetching: Fetching): Promise<string> {
  let base = await provenMergeBase(dir, tip, head);
  for (const deepening of DEEPENINGS) {
    if (base || !(await isShallow(dir))) break;
    await fetchObjects(dir, [tip, head], [deepening], fetching);
    base = await provenMergeBase(dir, tip, head);
  }
  base ??= await askGit(dir, ['merge-base', tip, head]);
  if (base) return base;
  const remedy = 'Choose the branch that the change started from as its base.';
  throw new Unverifiable('no-merge-base', 'the base and the head share no history.', remedy);
}

/** A partial clone fetches files one at a time on demand. This fetches what the commits lack in one request. */
export async function fetchMissingFiles(dir: string, commits: string[], { signal }: Fetching): Promise<void> {
  if ((await askGit(dir, ['config', '--bool', 'remote.origin.promisor'])) !== 'true') return;
  const objects = await git(dir, ['rev-list', '--objects', '--no-walk', '--missing=print', ...commits]);
  const missing = objects.toString().match(/(?<=^\?)\w+/gm);
  if (missing) await fetchObjects(dir, missing, ['--refetch', '--filter=blob:none'], { signal });
}

export async function pinCommits(
  dir: string,
  baseRef: string | undefined,
  headRef: string,
  fetching: Fetching,
): Promise<Commits> {
  // One after the other: two fetches would compete for the lock on the shallow file.
  const head = await resolveCommit(dir, headRef, fetching);
  const tip = await resolveCommit(dir, baseRef ?? (await defaultBranch(dir)), fetching);
  const base = await mergeBase(dir, tip, head, fetching);
  await fetchMissingFiles(dir, [tip, base, head], fetching);
  return { tip, base, head };
}
