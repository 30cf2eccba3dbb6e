import os from 'node:os';
import type { Context } from '../../context.ts';
import { countLines } from '../../freeze/diff.ts';
import { provesRegression } from '../../proof/witness.ts';
import type { Tree } from '../../workspace/tree.ts';
import { marksUnderTest } from './coverage.ts';
import { comparer, type Pair } from './difference.ts';
import { contradictedDocs } from './documented.ts';
import { checkEntryPoints, type Survey } from './entry-points.ts';
import { findSlowdowns } from './growth/slowdowns.ts';
import { instrument, type Mark } from './instrument.ts';
import { valuesOf } from './probe.ts';
import { Findings } from './search/findings.ts';
import { gatherMaterials } from './search/materials.ts';
import { budgetFor, searchAll } from './search/phases.ts';
import { tracePoints } from './search/points.ts';
import { sample } from './search/sample.ts';
import type { Search } from './search/search.ts';
import { gatherSeeds, type Seed, type Subject, withRecorded } from './seeds/gather.ts';
import { recordedSeeds } from './seeds/recorded.ts';
import { select } from './select.ts';
import { repeatable, shrinkAll } from './shrink.ts';
import { loadSubjects } from './subjects.ts';
import { firstProven, type Suspect } from './suspect.ts';
import { type Aim, changedScripts, withImporters } from './targets.ts';
import { weigh } from './weigh.ts';
import { openWorker } from './worker.ts';

export interface Examination {
  /** Each with a witness that holds on the base and fails on the head. */
  proven: Suspect[];
  subjects: Subject[];
  /** Why each of the other targets could not be called, by file. */
  unloadable: Map<string, string>;
  marks: Mark[];
  search: Search & { reached: Set<number> };
}

const MAX_TRACED = 200;
const MAX_PAIRS = 8;
const MAX_LEADS = 100;
const SEARCH_BACKSTOP_MS = 40_000;
const SHRINK_BACKSTOP_MS = 10_000;

/** Runs the targets side by side, and proves what differs. */
export async function examine(
  context: Context,
  { targets, importers }: Aim,
  base: Tree,
  head: Tree,
): Promise<Examination> {
  const { frozen, signal } = context;
  const scripts = withImporters(changedScripts(frozen.files), importers).slice(0, MAX_TRACED);
  const [before, after] = await Promise.all([
    frozen.repo.readAll(
      frozen.base,
      scripts.map(({ basePath }) => basePath),
    ),
    frozen.repo.readAll(
      frozen.head,
      scripts.map(({ path }) => path),
    ),
  ]);
  const sources = { base: before, head: after };
  const instrumented = instrument(scripts, after);
  const points = tracePoints(scripts, new Set(importers.map(({ path }) => path)), sources, instrumented);
  const pairs = Array.from(
    { length: Math.min(MAX_PAIRS, Math.ceil(os.availableParallelism() / 2)) },
    (): Pair => ({
      base: openWorker(base, points.files.base, signal),
      head: openWorker(head, points.files.head, signal),
    }),
  );
  const [first] = pairs as [Pair];
  const survey: Survey = (address, by) => Promise.all([first.base.survey(address, by), first.head.survey(address, by)]);
  const compare = comparer(pairs, targets);
  const restart = (): Promise<unknown> => Promise.all(pairs.flatMap((pair) => [pair.base.close(), pair.head.close()]));
  const prove = (suspect: Suspect): Promise<Suspect | undefined> =>
    firstProven(suspect, ({ witness }) => provesRegression(base, head, witness, signal));

  try {
    const lost = await checkEntryPoints(targets, survey, frozen.contract);
    const { subjects, unloadable } = await loadSubjects(targets, survey);
    const seeds = await gatherSeeds(frozen, subjects);
    const materials = gatherMaterials(scripts, sources, seeds, points.changedNames);
    context.progress('probing the base and the head');
    const contradicted = await contradictedDocs(seeds.seeds, compare, points);
    const lines = scripts.reduce((sum, file) => sum + countLines(file, 'added') + countLines(file, 'removed'), 0);
    const [findings, reached] = [new Findings(), new Set<number>()];
    const ground = { compare, points, materials, findings, reached, deadline: performance.now() + SEARCH_BACKSTOP_MS };
    const recorded = async (): Promise<Seed[]> => withRecorded(seeds, await recordedSeeds(context, subjects));
    const searched = await searchAll(
      ground,
      subjects,
      seeds.seeds,
      recorded,
      frozen.policy.prober.probes ?? budgetFor(lines),
    );

    context.progress('shrinking the differences');
    // What shows only after earlier probes have left their traces would fail its proof.
    await restart();
    const isPublic = (id: string): boolean => subjects.some((subject) => subject.id === id && subject.isPublic);
    const sampled = await repeatable(sample(findings, MAX_LEADS * 1.5, isPublic), compare);
    const shrunk = await shrinkAll(sampled.slice(0, MAX_LEADS), {
      ...ground,
      deadline: performance.now() + SHRINK_BACKSTOP_MS,
    });
    const testedMarks = (): Promise<Set<number>> => marksUnderTest(context);
    const { marks } = instrumented;
    const cases = await weigh([...contradicted, ...shrunk], {
      frozen,
      targets,
      marks,
      points,
      findings,
      materials,
      compare,
      testedMarks,
    });
    if (cases.length + lost.length > 0) context.progress('proving the differences');
    const natural = searched.hot.filter((probe) => seeds.shapes.oddnessOf(probe) < 0.5 && valuesOf(probe).length > 0);
    await restart();
    const proven: (Suspect | undefined)[] = [];
    for (const suspect of lost) proven.push(await prove(suspect));
    const [slower, differing] = await Promise.all([
      findSlowdowns(context, { base, head }, targets, natural, materials.changed),
      select(cases, compare, prove),
    ]);
    proven.push(...slower, ...differing);
    return {
      proven: proven.filter((suspect) => suspect !== undefined),
      subjects,
      unloadable,
      marks,
      search: { ...searched, reached },
    };
  } finally {
    await restart();
  }
}
