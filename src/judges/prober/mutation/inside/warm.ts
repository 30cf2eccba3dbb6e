import type { Unit } from '../plan.ts';
import { visit } from './visits.ts';

/** A visit goes wrong when a mutant crashes it or spoils its state. The next one leaves that mutant out. */
const MAX_ROUNDS = 4;

/**
 * Loads the unit once, and repeats each test with each mutant that it reaches. Gives the mutants that withstood all of
 * their tests. One that is neither killed nor among them needs a visit of its own.
 */
export async function tryWarm(unit: Unit, sites: number[], onKill: (site: number) => void): Promise<number[]> {
  const open = new Map(sites.filter((site) => !unit.outside.includes(site)).map((site) => [site, new Set<string>()]));
  for (const test of unit.tests) for (const site of test.sites) open.get(site)?.add(test.name);
  const spoiled = new Map<string, number>();

  for (let round = 0, isUpset = true; round < MAX_ROUNDS && isUpset; round++) {
    const trials: Record<string, number[]> = Object.create(null);
    for (const [site, names] of open) {
      // A test that spoils twice cannot be repeated at all.
      const repeatable = [...names].filter((name) => (spoiled.get(name) ?? 0) < 2);
      for (const name of repeatable) trials[name] = [...(trials[name] ?? []), site];
    }
    if (Object.keys(trials).length === 0) break;
    const { notes } = await visit(unit, { on: [], trials });
    const last = notes.findLast(({ type }) => type === 'trying' || type === 'tried');
    isUpset = last?.type === 'trying' && open.delete(last.mutant);
    let isSpoiled = false;
    for (const note of notes) {
      if (note.type !== 'tried') continue;
      if (note.outcome === 'killed') onKill(note.mutant);
      if (note.outcome === 'withstood') open.get(note.mutant)?.delete(note.name);
      // What fails after the first mutant that spoiled the state is that mutant's doing.
      else if (note.outcome === 'killed' || !isSpoiled) open.delete(note.mutant);
      if (note.outcome !== 'spoiled' || isSpoiled) continue;
      spoiled.set(note.name, (spoiled.get(note.name) ?? 0) + 1);
      [isSpoiled, isUpset] = [true, true];
    }
  }
  return [...open].filter(([, names]) => names.size === 0).map(([site]) => site);
}
