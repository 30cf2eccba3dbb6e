import { type Compare, type Comparison, type Difference, sizeOf } from './difference.ts';
import { effectOf } from './effect.ts';
import { reductionsOf } from './neighbours.ts';
import type { Probe } from './probe.ts';
import { renderProgram } from './render.ts';
import type { Ground } from './search/explorer.ts';
import type { Sighting } from './search/findings.ts';
import { KINDS_OF_TEXT, traitsOf } from './traits.ts';

const ROUNDS = 40;
const TRIES_EACH_ROUND = 4;
const MAX_WORK = 100_000_000;
const REPEATS = 4;

/** One difference on its way to the smallest probe. */
class Shrinking {
  best: Sighting;
  #untried: Probe[] = [];
  readonly #ground: Ground;
  readonly #start: { effect: string; cause: number | undefined; plausible: boolean };

  constructor(start: Sighting, ground: Ground) {
    const { difference, points } = start;
    const plausible = ground.materials.shapes.isPlausible(difference.probe);
    this.best = start;
    this.#ground = ground;
    this.#start = { effect: effectOf(difference).coarse, cause: ground.findings.causeOf(points), plausible };
    // Each try at a hang costs the whole patience.
    if (difference.kind !== 'hang') this.#restart();
  }

  #restart(): void {
    const { probe } = this.best.difference;
    const { shapes, garbledness } = this.#ground.materials;
    const [size, oddness, garbled] = [sizeOf(probe), shapes.oddnessOf(probe), garbledness(probe)];
    // Cut in half, a comment is only stray signs, which differ for other reasons.
    const needed = this.best.trigger.filter((trait) => KINDS_OF_TEXT.includes(trait));
    this.#untried = reductionsOf(probe)
      .filter((smaller) => sizeOf(smaller) < size && shapes.oddnessOf(smaller) <= oddness)
      .filter((smaller) => needed.every((trait) => traitsOf(smaller).includes(trait)))
      .filter((smaller) => garbledness(smaller) <= garbled + 0.5)
      .filter((smaller) => !this.#start.plausible || shapes.isPlausible(smaller));
  }

  next(): Probe[] {
    return this.#untried.splice(0, TRIES_EACH_ROUND);
  }

  /** It must keep its kind, its effect and its cause, or it would slide from a regression to the intended change. */
  learn(comparisons: Comparison[]): void {
    const { effect, cause } = this.#start;
    for (const { difference, base, head } of comparisons) {
      if (difference?.kind !== this.best.difference.kind || effectOf(difference).coarse !== effect) continue;
      const points = this.#ground.points.changed(base, head);
      const lostStep = difference.probe.steps.length < this.best.difference.probe.steps.length;
      if (cause !== undefined && !points.includes(cause) && !lostStep) continue;
      if (lostStep) this.#start.cause = this.#ground.findings.causeOf(points);
      this.best = { ...this.best, difference, points };
      this.#restart();
      return;
    }
  }
}

/** Shrinks all at once, in step, so that each round is one batch and a probe that two of them reach runs once. */
export async function shrinkAll(sightings: Sighting[], ground: Ground): Promise<Sighting[]> {
  const all = sightings.map((sighting) => new Shrinking(sighting, ground));
  const known = new Map<string, Comparison>();
  const keyOf = (probe: Probe): string => probe.target + renderProgram(probe);
  for (let round = 0, work = 0; round < ROUNDS && work < MAX_WORK && performance.now() < ground.deadline; round++) {
    const tries = all.map((one) => one.next());
    const fresh = new Map(
      tries.flat().flatMap((probe) => (known.has(keyOf(probe)) ? [] : [[keyOf(probe), probe] as const])),
    );
    for (const comparison of await ground.compare([...fresh.values()])) {
      known.set(keyOf(comparison.probe), comparison);
      work += comparison.head.steps.at(-1)?.result === 'hangs' ? MAX_WORK / 10 : comparison.head.work;
    }
    for (const [n, one] of all.entries()) one.learn((tries[n] ?? []).flatMap((probe) => known.get(keyOf(probe)) ?? []));
  }
  const distinct = new Map(all.toReversed().map(({ best }) => [keyOf(best.difference.probe), best]));
  return [...distinct.values()].reverse();
}

/** Both sides give the same again, so neither chance nor what earlier probes left behind made the difference. */
export async function isSteady(difference: Difference, compare: Compare): Promise<boolean> {
  const again = await compare(Array.from({ length: difference.kind === 'hang' ? 1 : REPEATS }, () => difference.probe));
  return again.every((comparison) => isSame(difference, comparison.difference));
}

function isSame({ aspect, base, head }: Difference, other: Difference | undefined): boolean {
  return other?.base[aspect] === base[aspect] && other.head[aspect] === head[aspect];
}

/** Those that show the same again. The others came from a counter, a cache or chance. */
export async function repeatable(sightings: Sighting[], compare: Compare): Promise<Sighting[]> {
  const quick = sightings.filter(({ difference }) => difference.kind !== 'hang');
  const again = await compare(quick.map(({ difference }) => difference.probe));
  const unsteady = new Set(quick.filter(({ difference }, n) => !isSame(difference, again[n]?.difference)));
  return sightings.filter((sighting) => !unsteady.has(sighting));
}
