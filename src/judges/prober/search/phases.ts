import type { Seed, Subject } from '../seeds/gather.ts';
import type { Ground } from './explorer.ts';
import { type Search, search } from './search.ts';

/** Where a package has public entry points, calling its modules directly gets only this share. */
const INNER_SHARE = 0.15;
const RECORDED_SHARE = 0.25;
const ENDINGS: Search['ended'][] = ['time', 'count', 'exhausted'];

export function budgetFor(changedLines: number): number {
  return Math.min(24_000, 12_000 + 200 * changedLines);
}

/**
 * Searches through the public entry points, then in the changed modules themselves, and last from the calls that the
 * tests made, which are known only when those have run.
 */
export async function searchAll(
  ground: Ground,
  subjects: Subject[],
  seeds: Seed[],
  recorded: () => Promise<Seed[]>,
  budget: number,
): Promise<Search> {
  const groups = [subjects.filter(({ isPublic }) => isPublic), subjects.filter(({ isPublic }) => !isPublic)];
  const [outer = [], inner] = groups.filter(({ length }) => length > 0);
  const searches = [await search(ground, outer, seeds, budget * (inner ? 1 - INNER_SHARE : 1))];
  if (inner) searches.push(await search(ground, inner, seeds, budget * INNER_SHARE));
  const waitedFrom = performance.now();
  const late = await recorded();
  const deadline = ground.deadline + performance.now() - waitedFrom;
  const called = subjects.filter(({ id }) => late.some(({ probe }) => probe.target === id));
  if (called.length > 0) searches.push(await search({ ...ground, deadline }, called, late, budget * RECORDED_SHARE));
  return {
    hot: searches.flatMap(({ hot }) => hot),
    probes: searches.reduce((sum, { probes }) => sum + probes, 0),
    ended: ENDINGS.find((ending) => searches.some(({ ended }) => ended === ending)) ?? 'exhausted',
  };
}
