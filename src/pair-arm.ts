import type { Context } from './context.ts';
import { examinedBy, reviewBy } from './judges/model/judge.ts';
import { hasOneModel, type Panel } from './judges/model/panel.ts';
import { testsHold } from './judges/prober/holds/holds.ts';
import { prober } from './judges/prober/prober.ts';
import type { Mode } from './report/schema.ts';
import { type SoloArm, stagesOf } from './solo-arm.ts';
import { settle } from './stages.ts';
import { attribute, type PairArm, type Part } from './verdict/arm.ts';
import { skipped } from './verdict/evidence.ts';
import { cancellation, openPairGate, risksOf, warningsIn } from './verdict/pair-gate.ts';

interface ModelWork {
  reasons: string[];
  parts: Part[];
  /** The primary model's findings as the pair's model rules on them. */
  secondLook?: Part;
}

async function untestedRisk(context: Context): Promise<string[]> {
  const { untestedMarks } = await import('./judges/prober/untested.ts');
  const [mark] = await untestedMarks(context);
  return mark ? [`no test reaches a changed line: ${mark.file}:${mark.line}`] : [];
}

/** Whether the tests run the changed lines, and whether they notice faults in them. */
async function testStrength(context: Context): Promise<Part[]> {
  const untested = import('./judges/prober/untested.ts').then((module) => module.untestedLines(context));
  const mutated = import('./judges/prober/mutation/mutation.ts').then((module) => module.mutation(context));
  return Promise.all([settle('coverage', 'pair', untested), settle('mutation', 'pair', mutated)]);
}

/** Risks that show only as the run goes on. One that cannot be looked for counts as found. */
function laterRisks(context: Context, solo: SoloArm): Promise<string[]>[] {
  const untested = untestedRisk(context).catch(() => ['it is not known whether tests reach the changed lines']);
  return [...stagesOf(solo).map(async (stage) => warningsIn((await stage).findings)), untested];
}

async function hasAny(lists: Promise<string[]>[]): Promise<boolean> {
  const filled = lists.map(async (list) => (await list).length > 0 || Promise.reject());
  return Promise.any(filled).catch(() => false);
}

/** The pair's model costs money, so it starts only at its first reason. */
async function pairModel(context: Context, panel: Panel, mode: Mode, solo: SoloArm): Promise<ModelWork> {
  const { primary, pair } = panel;
  if (!pair) return { reasons: [], parts: [] };
  const isAsked = mode === 'pair' || risksOf(context.frozen.files, context.frozen.policy).length > 0;
  const later = isAsked ? [] : laterRisks(context, solo);
  if (!(isAsked || (await hasAny(later))) || context.signal.aborted) {
    return { reasons: [], parts: [attribute(skipped('pair-model', 'nothing marks the change as risky'), 'pair')] };
  }
  const tried = reviewBy(context, pair);
  const own = settle(
    'pair-model',
    'pair',
    tried.then((evidence) => examinedBy(context, primary ?? pair, evidence)),
  );
  // Only once its own findings are in does the pair see the primary's.
  const theirs = solo.model && !hasOneModel(panel) ? Promise.all([solo.model.tried, tried]) : undefined;
  const secondLook =
    theirs &&
    settle(
      'primary-model',
      'primary',
      theirs.then(([evidence]) => examinedBy(context, pair, evidence)),
    );
  return { reasons: [...new Set((await Promise.all(later)).flat())], parts: [await own], secondLook: await secondLook };
}

/** Runs the pair beside the solo arm, if its gate opens. `elapsed` counts from the start of the freeze. */
export async function runPair(
  outer: Context,
  panel: Panel,
  mode: Mode,
  solo: SoloArm,
  elapsed: () => number,
): Promise<PairArm> {
  const { reasons, skippedBecause } = openPairGate(mode, outer.frozen.files, outer.frozen.policy);
  if (skippedBecause) return { reasons, skippedBecause };
  if (!outer.workspace.isolated) return { reasons, skippedBecause: 'probes never run outside the sandbox' };

  const calledOff = new AbortController();
  const context = { ...outer, signal: AbortSignal.any([outer.signal, calledOff.signal]) };
  for (const gate of solo.gates) void gate.then(({ findings }) => cancellation(mode, findings) && calledOff.abort());
  const probed = prober(context).then((evidence) => examinedBy(context, panel.primary ?? panel.pair, evidence));
  const [probing, strength, holding, model, gates] = await Promise.all([
    settle('prober', 'pair', probed),
    testStrength(context),
    settle('tests-hold', 'pair', testsHold(context)),
    pairModel(context, panel, mode, solo),
    Promise.all(solo.gates),
    ...stagesOf(solo),
  ]);
  // A pair that happened to finish before the gate is dropped too, so that the report does not depend on a race.
  const cancelledBecause = cancellation(
    mode,
    gates.flatMap(({ findings }) => findings),
  );
  if (cancelledBecause) return { reasons, skippedBecause: cancelledBecause };
  return {
    reasons: [...reasons, ...model.reasons],
    parts: [probing, ...strength, holding, ...model.parts],
    secondLook: model.secondLook,
    wallMs: elapsed(),
  };
}
