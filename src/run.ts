import { setMaxListeners } from 'node:events';
import path from 'node:path';
import type { Context } from './context.ts';
import { digestOf } from './digest.ts';
import { WrongCall } from './errors.ts';
import type { Frozen } from './freeze/freeze.ts';
import { openRuns } from './gates/runs.ts';
import { product } from './product.ts';
import { openBubblewrap } from './sandbox/bubblewrap.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import { unconfined } from './sandbox/unconfined.ts';
import { type Cache, openCache } from './workspace/cache.ts';
import type { Operator } from './workspace/operator.ts';
import { openScratch, type Scratch, scratchDirOf, sweepScratch } from './workspace/scratch.ts';
import { openWorkspace, type Workspace } from './workspace/workspace.ts';

export interface RunOptions {
  operator: Operator;
  /** Told what is happening now. The text may hold names from the change. */
  progress?(activity: string): void;
  /** Ends every process and removes the scratch folders; the run then rejects. */
  signal?: AbortSignal;
}

/** What `verify` and `replay` both hold for the length of one run. */
export interface Run {
  operator: Operator;
  /** The user's clone, which the sandbox must not show. */
  clone: string;
  cache: Cache;
  scratch: Scratch;
  progress(activity: string): void;
  signal: AbortSignal;
}

/** However `work` ends, it leaves no process and no scratch folder. */
export async function withRun<Result>(
  clone: string,
  options: RunOptions,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { operator, progress = () => {} } = options;
  const scratch = await openScratch(scratchDirOf(operator.cacheDir));
  const swept = sweepScratch(operator.cacheDir);
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  try {
    return await work({ operator, clone, cache: openCache(operator.cacheDir), scratch, progress, signal });
  } finally {
    over.abort();
    await Promise.all([scratch.close(), swept]);
  }
}

/** All that a result depends on besides the change: this build, this machine's tools and what the operator allows. */
export function environmentOf(operator: Operator, policy: Frozen['policy']): string {
  const { sandbox, variables, toolCaches, limits, publicNetworkOnly, forbidPolicyNetwork } = operator;
  const allowed = { sandbox, variables, toolCaches, limits, publicNetworkOnly, forbidPolicyNetwork };
  return digestOf([product().build, process.version, process.env.PATH, allowed, policy.sandbox]);
}

async function sandboxFor({ operator, scratch, clone }: Run): Promise<Sandbox> {
  const { toolCaches, limits, publicNetworkOnly } = operator;
  const wrong = Object.entries(limits ?? {}).find(([, value]) => !Number.isSafeInteger(value) || value < 1);
  if (wrong) throw new WrongCall(`The limit ${wrong[0]} must be a whole number above 0, and is ${wrong[1]}.`);
  if (!operator.sandbox) {
    if (limits || publicNetworkOnly) throw new WrongCall("The operator's limits need the sandbox.");
    return unconfined;
  }
  const hidden = [path.resolve(clone), operator.cacheDir];
  const sandbox = await openBubblewrap({ toolCaches, hidden, limits }, scratch.make);
  if (!publicNetworkOnly) return sandbox;
  const { publicOnly } = await import('./sandbox/network/public-only.ts');
  return publicOnly(sandbox, publicNetworkOnly.registries);
}

/** Throws `Unverifiable` where there is no working sandbox. */
export async function workspaceFor(
  run: Run,
  { repo, tip, policy }: Pick<Frozen, 'repo' | 'tip' | 'policy'>,
): Promise<Workspace> {
  const { operator } = run;
  const sandbox = await sandboxFor(run);
  return openWorkspace({ ...run, repo, tip, policy, sandbox, environment: environmentOf(operator, policy) });
}

export async function contextFor(run: Run, frozen: Frozen): Promise<Context> {
  const { cache, progress, signal } = run;
  const workspace = await workspaceFor(run, frozen);
  return { frozen, workspace, runs: openRuns({ workspace, cache, progress, signal }), cache, progress, signal };
}
