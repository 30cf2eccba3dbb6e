import { type Compare, type Comparison, type Difference, fails, sizeOf } from './difference.ts';
import { boundariesOf } from './neighbours.ts';
import { calleeOf, type Probe, type Step, UNKNOWN } from './probe.ts';
import { below, pick } from './random.ts';
import { renderProgram } from './render.ts';
import type { Seed, Subject } from './seeds/gather.ts';
import { fillUnknown, type Materials, vary } from './vary.ts';

export interface Budget {
  probes: number;
  /** The backstop. */
  wallMs: number;
}

/** The best example of the differences that have one kind, one callee and the same changed lines. */
export interface Cluster {
  difference: Difference;
  plausible: boolean;
  count: number;
}

export interface Search {
  clusters: Cluster[];
  probes: number;
  /** The marks that any probe ran. */
  reached: Set<number>;
  /** The seeds that ran changed lines. */
  hotSeeds: Probe[];
  ended: 'exhausted' | 'count' | 'time';
}

interface Parent {
  probe: Probe;
  methods: (string[] | undefined)[];
}

const BATCH = 100;
const MAX_HANGS = 3;
const MAX_CLUSTERS = 2000;
const GUESSES = 6;

function rootOf({ target, steps }: Probe): string {
  return `${target}\0${calleeOf(steps[0] as Step)}`;
}

/** Probes to vary, by the function that they start with, so that each function gets its share. */
class Pool {
  readonly #groups = new Map<string, Parent[]>();

  add({ probe, base }: Comparison): void {
    const group = this.#groups.get(rootOf(probe)) ?? [];
    group.push({ probe, methods: base.steps.map(({ methods }) => methods) });
    this.#groups.set(rootOf(probe), group);
  }

  draw({ random }: Materials): Parent | undefined {
    return pick(random, pick(random, [...this.#groups.values()]) ?? []);
  }
}

/** Calls with invented arguments, for functions that nothing shows how to call. */
function guesses(subjects: Subject[]): Probe[] {
  return subjects.flatMap(({ id, callables }) =>
    callables.flatMap(({ path, arity, isClass }) =>
      Array.from({ length: GUESSES }, (_, n) => {
        const args = Array.from({ length: n === 0 ? arity : Math.max(1, arity) }, () => UNKNOWN);
        return { target: id, steps: [{ path, args, construct: isClass || undefined }] };
      }),
    ),
  );
}

/** Tries the seeds, then the boundaries of those that reach changed lines, then random variations of what got furthest. */
export async function search(
  compare: Compare,
  subjects: Subject[],
  seeds: Seed[],
  materials: Materials,
  budget: Budget,
): Promise<Search> {
  const deadline = performance.now() + budget.wallMs;
  const [tried, paths, reached] = [new Set<string>(), new Set<string>(), new Set<number>()];
  const [clusters, hangs] = [new Map<string, Cluster>(), new Map<string, number>()];
  const [hot, cold, hotSeeds] = [new Pool(), new Pool(), [] as Probe[]];

  function record(difference: Difference): void {
    const { probe, kind, step } = difference;
    const key = [rootOf(probe), calleeOf(probe.steps[step] as Step), kind, difference.reached].join('\0');
    const [known, plausible] = [clusters.get(key), materials.shapes.isPlausible(probe)];
    if (!known && clusters.size >= MAX_CLUSTERS && !plausible) return;
    const better =
      !known || (plausible === known.plausible ? sizeOf(probe) < sizeOf(known.difference.probe) : plausible);
    clusters.set(key, { ...(better ? { difference, plausible } : known), count: (known?.count ?? 0) + 1 });
  }

  function learn(comparison: Comparison, isSeed: boolean): void {
    const { probe, base, head, difference } = comparison;
    if (difference) record(difference);
    for (const mark of head.reached) reached.add(mark);
    if ([...base.steps, ...head.steps].some(({ result }) => result === 'hangs')) {
      hangs.set(rootOf(probe), (hangs.get(rootOf(probe)) ?? 0) + 1);
      return;
    }
    if (base.steps.length === 0 || base.steps.some(({ accident }) => accident)) return;
    const outcome = base.steps.slice(-2).map((seen) => (fails(seen) ? 'fails' : seen.result.slice(8, 9)));
    const path = [rootOf(probe), calleeOf(probe.steps.at(-1) as Step), head.reached, outcome, difference?.kind].join(
      '\0',
    );
    const isHot = head.reached.length > 0 || difference !== undefined;
    if (isSeed || !paths.has(path)) (isHot ? hot : cold).add(comparison);
    if (isSeed && isHot) hotSeeds.push(probe);
    paths.add(path);
  }

  /** Gives the number of probes that were new. */
  async function attempt(probes: Probe[], limit: number, isSeed = false): Promise<number> {
    const before = tried.size;
    let batch: Probe[] = [];
    for (const [n, probe] of probes.entries()) {
      const key = probe.target + renderProgram(probe);
      if (!tried.has(key) && (hangs.get(rootOf(probe)) ?? 0) < MAX_HANGS) {
        tried.add(key);
        batch.push(probe);
      }
      const isLast = n === probes.length - 1 || tried.size - before >= limit;
      // Small batches at first, since every probe of a function that hangs costs the whole patience.
      if (batch.length < Math.min(BATCH, 4 + tried.size / 4) && !isLast) continue;
      for (const comparison of await compare(batch)) learn(comparison, isSeed);
      batch = [];
      if (isLast || performance.now() > deadline) break;
    }
    return tried.size - before;
  }

  function variation(): Probe[] {
    const parent = (materials.random() < 0.85 && hot.draw(materials)) || cold.draw(materials) || hot.draw(materials);
    let probe = parent?.probe;
    for (let edits = 1 + below(materials.random, 3); probe && edits > 0; edits--) {
      probe = vary(probe, parent?.methods ?? [], materials);
    }
    return probe ? [probe] : [];
  }

  const filled = (probe: Probe): Probe => ({
    ...probe,
    steps: probe.steps.map((step) => ({ ...step, args: step.args.map((arg) => fillUnknown(arg, materials)) })),
  });
  await attempt(
    seeds.map(({ probe }) => filled(probe)),
    budget.probes / 2,
    true,
  );
  const boundaries = hotSeeds.slice(0, 100).flatMap((probe) => boundariesOf(probe, materials.changed));
  await attempt(boundaries, budget.probes / 5);
  await attempt(guesses(subjects).map(filled), budget.probes / 5);

  let ended: Search['ended'] = 'count';
  while (ended === 'count' && tried.size < budget.probes) {
    const fresh = await attempt(Array.from({ length: BATCH }, variation).flat(), BATCH);
    if (performance.now() > deadline) ended = 'time';
    else if (fresh < BATCH / 4) ended = 'exhausted';
  }
  return { clusters: [...clusters.values()], probes: tried.size, reached, hotSeeds, ended };
}
