import type { Context } from '../../context.ts';
import { type Failure, RESULT_FILE, type Result } from '../../driver/plan.ts';
import { prepareTree } from '../../driver/prepare.ts';
import { Unverifiable } from '../../errors.ts';
import type { App } from '../../freeze/app.ts';
import { parseManifest } from '../../freeze/manifests.ts';
import type { Witness } from '../../report/schema.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { limitHit } from '../../sandbox/limits/notice.ts';
import { lackIn } from '../commands/lack.ts';

/** One run of the driver. */
export interface Drive {
  commit: string;
  witness: Witness;
  app?: App;
  /** It comes from the maintainer, and so gets the policy's network and variables. */
  own: boolean;
  /** Its commands and output are kept from reports and from the cache. */
  isPrivate?: boolean;
}

function failed(message: string, output: string): Result {
  // Nothing says that it would fail again, so it is marked as a timeout is.
  return { failure: { message, output: excerpt(output), lack: lackIn(output), timedOut: true }, answers: [] };
}

/** A pass needs the driver's exit code too, since the change's code can write the result file. */
export async function drive(
  { frozen, workspace, signal }: Context,
  { commit, witness, app, own }: Drive,
): Promise<Result> {
  const { files, command, timeout, fromBase } = witness;
  const { tree, failure } = await prepareTree({ workspace, repo: frozen.repo, signal }, commit, { app, fromBase });
  if (failure) return failed(`\`${failure.command}\` failed`, failure.output);
  const outcome = await tree.run({ files, command, timeoutMs: timeout * 1000, services: true, own, signal });
  if (outcome.setupFailed) {
    const remedy = 'Mend `sandbox.setup` in the policy, or install what it needs on this machine.';
    throw new Unverifiable('setup-failed', "the policy's `sandbox.setup` failed.", remedy);
  }
  const limit = limitHit(outcome);
  if (limit) return failed(`it was stopped at ${limit}`, outcome.output);
  const result = parseManifest(outcome.reports.get(RESULT_FILE)) as Result | undefined;
  if (result && Boolean(result.failure) === (outcome.exitCode !== 0)) return result;
  return failed(outcome.timedOut ? `it did not end within ${timeout} s` : 'it was cut short', outcome.output);
}

export function isLasting(failure: Failure | undefined): boolean {
  return !failure?.lack && !failure?.timedOut;
}

/** Reuses what an earlier run found for the same question. */
export async function remembered<Value>(
  { cache, workspace }: Context,
  question: unknown,
  find: () => Promise<Value>,
  keep: (value: Value) => boolean,
): Promise<Value> {
  const key = [workspace.environment, workspace.commands, question];
  const known = await cache.get<Value>('checks', key);
  if (known) return known;
  const value = await find();
  if (keep(value)) await cache.set('checks', key, value);
  return value;
}

function withoutDetails({ lack, timedOut }: Failure): Failure {
  const remedy = 'Whoever holds the file of private checks has to provide it.';
  return {
    message: '',
    output: '',
    timedOut,
    lack: lack && { kind: lack.kind, what: `a missing ${lack.kind}`, remedy },
  };
}

/** How the drive failed, if it did. The first `repeat` is 0. */
export async function failureOf(context: Context, job: Drive, repeat = 0): Promise<Failure | undefined> {
  async function find(): Promise<{ failure?: Failure }> {
    const { failure } = await drive(context, job);
    return { failure: failure && job.isPrivate ? withoutDetails(failure) : failure };
  }
  return (await remembered(context, [job, repeat], find, ({ failure }) => isLasting(failure))).failure;
}

/** A witness never gets the policy's network or variables, so a run that had them has none that replays. */
export function replayable({ frozen }: Context, { witness, own, isPrivate }: Drive): Witness | undefined {
  const { network, env } = frozen.policy.sandbox;
  return isPrivate || (own && (network || env.length > 0)) ? undefined : witness;
}
