import { type Compare, type Difference, sizeOf } from './difference.ts';
import { reductionsOf } from './neighbours.ts';
import type { Probe } from './probe.ts';

const ROUNDS = 12;
const TRIES = 50;
const REPEATS = 5;

/** The smallest probe that still differs in the same way, through the same changed lines. */
export async function shrink(
  start: Difference,
  compare: Compare,
  allowed: (probe: Probe) => boolean,
): Promise<Difference> {
  let best = start;
  // Each try at a hang costs the whole patience.
  for (let round = 0; round < ROUNDS && start.kind !== 'hang'; round++) {
    const size = sizeOf(best.probe);
    const smaller = reductionsOf(best.probe)
      .map((probe) => ({ probe, size: sizeOf(probe) }))
      .filter((candidate) => candidate.size < size && allowed(candidate.probe))
      .sort((a, b) => a.size - b.size)
      .slice(0, TRIES);
    const found = (await compare(smaller.map(({ probe }) => probe))).find(
      ({ difference }) => difference?.kind === start.kind && `${difference.reached}` === `${start.reached}`,
    );
    if (!found?.difference) break;
    best = found.difference;
  }
  return best;
}

/** Both sides give the same again, so neither chance nor what earlier probes left behind made the difference. */
export async function isSteady({ probe, kind, aspect, base, head }: Difference, compare: Compare): Promise<boolean> {
  const again = await compare(Array.from({ length: kind === 'hang' ? 1 : REPEATS }, () => probe));
  return again.every(
    ({ difference }) => difference?.base[aspect] === base[aspect] && difference.head[aspect] === head[aspect],
  );
}
