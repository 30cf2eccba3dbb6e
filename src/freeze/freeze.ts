import { digestOf } from '../digest.ts';
import type { NamedCheck } from '../policy/checks.ts';
import { type AppliedPolicy, loadPolicy } from '../policy/load.ts';
import type { KnownWitness } from '../report/schema.ts';
import { type App, readApp } from './app.ts';
import { type Checks, gatherChecks } from './checks.ts';
import { type Commits, pinCommits, type Remote } from './commits.ts';
import { type Contract, completeStatement, readContract, type Statement } from './contract.ts';
import { type ChangedFile, readDiff } from './diff.ts';
import { locateClone, viewObjects } from './object-view.ts';
import type { Repository } from './repository.ts';

/** The change to verify, as its caller knows it. */
export interface Change extends Statement {
  /** A clone. With `remote`, an empty bare repository will do. */
  repo: string;
  /** Default: the default branch. */
  base?: string;
  /** Default: HEAD. */
  head?: string;
  remote?: Remote;
  /** The operator's own. Only their names and results may be shown. */
  privateChecks?: NamedCheck[];
  /** From earlier pushes, or from the pull requests of a merge group. They are replayed first. */
  witnesses?: KnownWitness[];
  /** The number of pull requests, if this is a merge group. Only gates and `witnesses` judge it. */
  queued?: number;
}

/** Everything that a verdict depends on. Nothing after the freeze reads a branch name or the user's checkout. */
export interface Frozen extends Commits, AppliedPolicy, Checks {
  repo: Repository;
  files: ChangedFile[];
  contract: Contract;
  app?: App;
  witnesses: KnownWitness[];
  /** The number of pull requests of a merge group, or 0. */
  queued: number;
  digest: string;
}

/** `gitDir` is an unused path that lasts as long as the result is needed. */
export async function freeze(change: Change, gitDir: string, signal?: AbortSignal): Promise<Frozen> {
  const clone = await locateClone(change.repo);
  const [commits, repo] = await Promise.all([
    pinCommits(clone.dir, change.base, change.head ?? 'HEAD', { remote: change.remote, signal }),
    viewObjects(clone, gitDir),
  ]);
  const [files, applied, statement] = await Promise.all([
    readDiff(repo.dir, commits.base, commits.head),
    loadPolicy(repo, commits),
    completeStatement(clone.dir, commits, change),
  ]);
  const contract = await readContract(repo, commits, applied.policy, statement);
  const checks = await gatherChecks(
    { repo, ...commits, files, contract, policy: applied.policy },
    change.privateChecks,
  );
  return {
    ...commits,
    ...applied,
    repo,
    files,
    contract,
    ...checks,
    witnesses: change.witnesses ?? [],
    queued: change.queued ?? 0,
    app: await readApp(repo, commits.tip, applied.policy),
    digest: digestOf([commits, contract, applied.policy, checks]),
  };
}
