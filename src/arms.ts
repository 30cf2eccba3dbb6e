import type { Context, Stage } from './context.ts';
import { messageOf, Unverifiable } from './errors.ts';
import { GATES } from './gates/gates.ts';
import { prober } from './judges/prober/prober.ts';
import { reader } from './judges/reader/reader.ts';
import type { Mode, Source } from './report/schema.ts';
import { attribute, type PairArm, type Part } from './verdict/arm.ts';
import { type Evidence, errored } from './verdict/evidence.ts';
import { cancellation, openPairGate } from './verdict/pair-gate.ts';

/** Whatever goes wrong in a stage makes the verdict BLOCKED. It is never green, and never the author's fault. */
export function failureOf(id: string, error: unknown): Evidence {
  if (error instanceof Unverifiable) return errored(id, error);
  const remedy = 'Run again. If it repeats, it is a fault in Pair Verify: please report it with this output.';
  const stack = error instanceof Error ? error.stack : undefined;
  return errored(id, new Unverifiable('internal-error', `${id} failed: ${messageOf(error)}`, remedy, stack));
}

async function runStage(id: string, stage: Stage, source: Source, context: Context): Promise<Part> {
  return attribute(await stage(context).catch((error: unknown) => failureOf(id, error)), source);
}

/** Runs the solo arm and, beside it, the pair if its gate opens. `elapsed` counts from the start of the freeze. */
export async function runArms(
  context: Context,
  mode: Mode,
  elapsed: () => number,
): Promise<{ solo: Part[]; soloWallMs: number; pair: PairArm }> {
  const decision = openPairGate(mode, context.frozen.files, context.frozen.policy);
  if (!context.workspace.isolated) decision.skippedBecause ??= 'probes never run outside the sandbox';
  const calledOff = new AbortController();

  const gates = Object.entries(GATES).map(async ([id, gate]) => {
    const arm = await runStage(id, gate, 'gate', context);
    const reason = cancellation(mode, arm.findings);
    if (reason) calledOff.abort(reason);
    return arm;
  });
  const primary = runStage('reader', reader, 'primary', context);
  const pairContext = { ...context, signal: AbortSignal.any([context.signal, calledOff.signal]) };
  const pair = decision.skippedBecause ? undefined : runStage('prober', prober, 'pair', pairContext);

  const solo = await Promise.all([...gates, primary]);
  const soloWallMs = elapsed();
  const judged = await pair;
  context.signal.throwIfAborted();
  // A pair that happened to finish before the gate is dropped too, so that the report does not depend on a race.
  const skippedBecause =
    decision.skippedBecause ??
    cancellation(
      mode,
      solo.flatMap(({ findings }) => findings).filter(({ source }) => source === 'gate'),
    );
  if (skippedBecause || !judged)
    return { solo, soloWallMs, pair: { reasons: decision.reasons, skippedBecause: skippedBecause ?? '' } };
  return { solo, soloWallMs, pair: { reasons: decision.reasons, parts: [judged], wallMs: elapsed() } };
}
