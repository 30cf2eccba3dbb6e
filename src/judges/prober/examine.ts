import type { Context } from '../../context.ts';
import { countLines } from '../../freeze/diff.ts';
import { provesRegression } from '../../proof/witness.ts';
import type { Tree } from '../../workspace/tree.ts';
import { marksUnderTest } from './coverage.ts';
import { comparer } from './difference.ts';
import { contradictedDocs } from './documented.ts';
import { checkEntryPoints, type Survey } from './entry-points.ts';
import { findSlowdowns } from './growth/slowdowns.ts';
import { instrument, type Mark } from './instrument.ts';
import { gatherMaterials } from './materials.ts';
import { calleeOf } from './probe.ts';
import { type Budget, type Search, search } from './search.ts';
import { gatherSeeds, type Subject } from './seeds/gather.ts';
import { select } from './select.ts';
import { brief, firstProven, type Suspect } from './suspect.ts';
import { changedScripts, type Target } from './targets.ts';
import { weigh } from './weigh.ts';
import { openWorker } from './worker.ts';

export interface Examination {
  /** Each with a witness that holds on the base and fails on the head. */
  proven: Suspect[];
  subjects: Subject[];
  /** Why each of the other targets could not be called, by file. */
  unloadable: Map<string, string>;
  marks: Mark[];
  search: Search;
}

const MAX_INSTRUMENTED = 200;

function budgetFor(changedLines: number): Budget {
  return { probes: Math.min(12_000, 1500 + 150 * changedLines), wallMs: 15_000 };
}

async function loadSubjects(targets: Target[], survey: Survey): Promise<Pick<Examination, 'subjects' | 'unloadable'>> {
  const [subjects, unloadable] = [[] as Subject[], new Map<string, string>()];
  for (const target of targets) {
    const [before, after] = await survey(target.address);
    if (before.error !== undefined || after.error !== undefined) {
      const side = before.error === undefined ? 'head' : 'base';
      unloadable.set(target.file, `it does not load on the ${side}: ${brief(before.error ?? after.error ?? '')}`);
      continue;
    }
    const kept = new Set(after.callables.map(({ path }) => path.join('.')));
    const shared = before.callables.filter(({ path }) => kept.has(path.join('.')));
    const callees = shared.map(calleeOf);
    const callables = shared.filter((callable, n) => callees.indexOf(calleeOf(callable)) === n);
    if (callables.length > 0) subjects.push({ ...target, callables });
    else unloadable.set(target.file, 'it exports no function on both sides');
  }
  return { subjects, unloadable };
}

/** Runs the targets side by side, and proves what differs. */
export async function examine(context: Context, targets: Target[], base: Tree, head: Tree): Promise<Examination> {
  const { frozen, signal } = context;
  const scripts = changedScripts(frozen.files).slice(0, MAX_INSTRUMENTED);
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
  const instrumented = instrument(scripts, after);
  const workers = [openWorker(base, {}, signal), openWorker(head, instrumented.files, signal)] as const;
  const survey: Survey = (address, by) => Promise.all([workers[0].survey(address, by), workers[1].survey(address, by)]);
  const compare = comparer(...workers, targets);
  const proves = ({ witness }: Suspect): Promise<boolean> => provesRegression(base, head, witness, signal);

  try {
    const lost = await checkEntryPoints(targets, survey, frozen.contract);
    const { subjects, unloadable } = await loadSubjects(targets, survey);
    const seeds = await gatherSeeds(frozen, subjects);
    const materials = gatherMaterials(scripts, { base: before, head: after }, seeds);
    context.progress('probing the base and the head');
    const contradicted = await contradictedDocs(seeds.seeds, compare);
    const lines = scripts.reduce((sum, file) => sum + countLines(file, 'added') + countLines(file, 'removed'), 0);
    const searched = await search(compare, subjects, seeds.seeds, materials, budgetFor(lines));

    const leads = [...contradicted.map((lead) => ({ ...lead, plausible: true })), ...searched.clusters];
    const testedMarks = (): Promise<Set<number>> => marksUnderTest(context);
    const cases = await weigh(leads, { frozen, targets, marks: instrumented.marks, testedMarks });
    if (cases.length + lost.length > 0) context.progress('proving the differences');
    const proven: Suspect[] = [];
    for (const suspect of lost) {
      const found = await firstProven(suspect, proves);
      if (found) proven.push(found);
    }
    const plausible = searched.hotSeeds.filter((probe) => seeds.shapes.isPlausible(probe));
    proven.push(...(await findSlowdowns(context, { base, head }, targets, plausible, materials.changed)));
    proven.push(...(await select(cases, compare, seeds.shapes, proves)));
    return { proven, subjects, unloadable, marks: instrumented.marks, search: searched };
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
}
