import type { Comparison, Difference } from '../difference.ts';
import { effectOf } from '../effect.ts';
import { calleeOf, type Probe, type Step, typeOf } from '../probe.ts';
import type { Seed } from '../seeds/gather.ts';

/** A difference, with the changed branches and statements that the two sides ran for it. */
export interface Sighting {
  difference: Difference;
  points: number[];
  /** Lower is a better example. */
  cost: number;
  /** Only such an input can bind, so a smaller one that is not must never take its place. */
  plausible: boolean;
  /** It is an example from the tests or the docs, as written. */
  age?: Seed['age'];
  /** What the input has that its parent lacks, where that parent showed no difference. */
  trigger: string[];
}

const MAX_SIGHTINGS = 6000;

function signatureOf({ target, steps }: Probe): string {
  const last = steps.at(-1) as Step;
  return `${target} ${calleeOf(last)} ${last.args.map(typeOf)}`;
}

export function calleeAt({ probe, step }: Difference): string {
  const shown = probe.steps[step] as Step;
  return `${probe.target} ${shown.read ? 'field' : calleeOf(shown)}`;
}

/** The differences so far, and how strongly each changed point goes with a difference. */
export class Findings {
  readonly #best = new Map<string, Sighting>();
  readonly #runs = new Map<number | string, { all: number; differing: number }>();
  readonly #kinds = new Set<string>();
  readonly #examples: Sighting[] = [];

  count({ probe, difference }: Comparison, points: number[]): void {
    const matters = difference !== undefined && !effectOf(difference).minor;
    for (const feature of [...points, signatureOf(probe)]) {
      const runs = this.#runs.get(feature) ?? { all: 0, differing: 0 };
      runs.all++;
      if (matters) runs.differing++;
      this.#runs.set(feature, runs);
    }
  }

  /** Of the probes that end in the same call, with the same types of arguments. */
  shareDiffering(probe: Probe): number {
    return this.#blame(signatureOf(probe));
  }

  /** Whether it differs in a way that none before it did. */
  add(sighting: Sighting): boolean {
    const { difference, points, cost } = sighting;
    const kind = `${calleeAt(difference)} ${difference.kind}`;
    const cause = this.causeOf(points);
    const keys = [points.join(), ...(sighting.trigger.length > 0 ? [`${cause} ${sighting.trigger}`] : [])];
    if (sighting.age && this.#examples.length < MAX_SIGHTINGS) this.#examples.push(sighting);
    for (const key of keys.map((part) => `${kind} ${effectOf(difference).fine} ${sighting.plausible} ${part}`)) {
      const known = this.#best.get(key);
      const hasRoom = this.#best.size < MAX_SIGHTINGS * (sighting.plausible ? 1.5 : 1);
      if (known ? cost < known.cost : hasRoom) this.#best.set(key, sighting);
    }
    return this.#kinds.size < this.#kinds.add(`${kind} ${cause}`).size;
  }

  #blame(feature: number | string): number {
    const { all = 0, differing = 0 } = this.#runs.get(feature) ?? {};
    return differing / (all + 2);
  }

  /** The point that best explains a difference: the one least often run without one. */
  causeOf(points: number[]): number | undefined {
    let cause: number | undefined;
    for (const point of points) if (cause === undefined || this.#blame(point) > this.#blame(cause)) cause = point;
    return cause;
  }

  /** A call of this age from the tests or docs differs in the same way, for the same cause. */
  isLikeExample({ difference, points }: Pick<Sighting, 'difference' | 'points'>, age: Seed['age']): boolean {
    const [cause, effect] = [this.causeOf(points), effectOf(difference).coarse];
    return this.#examples.some(
      (example) =>
        example.age === age && this.causeOf(example.points) === cause && effectOf(example.difference).coarse === effect,
    );
  }

  all(): Sighting[] {
    return [...new Set(this.#best.values())];
  }
}
