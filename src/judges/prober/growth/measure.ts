import { type Run, run, takeSteps } from './meter.ts';
import { EXPLOSIVE, type Reading, type Series } from './protocol.ts';

/** Each size that is compared is this many times the one before. */
const FACTOR = 4;
const SCREEN = { size: 4096, patienceMs: 100, leastMs: 0.2, leastSteps: 50_000, repeatBelowMs: 3 };
const COUNTED_SIZES = [120, 480, 1920];
const PATIENCE_MS = 300;
const FIRST_SIZE = 8;
/** `overhead`: at small sizes, a fixed cost for each item hides this much of the power. */
const FIRST_LOOK = { enoughMs: 60, lastSize: 2 ** 16, overhead: 0.25 };
const SECOND_LOOK = { enoughMs: 300, lastSize: 2 ** 18, overhead: 0.1 };
const SLIGHT_MS = 30;
const CLEAR = { below: 1.55, above: 1.85 };

function powerOf(small: number, large: number): number {
  return small > 0 && large > 0 ? Math.log(large / small) / Math.log(FACTOR) : 0;
}

const usedSizes = new WeakMap<Series, Map<number, number>>();

/** A little more each time, so that a cache of results cannot answer. A small size cannot spare the difference. */
function unusedSize(series: Series, size: number): number {
  const uses = usedSizes.get(series) ?? new Map<number, number>();
  const use = (uses.get(size) ?? 0) + 1;
  usedSizes.set(series, uses.set(size, use));
  return size < 128 ? size : size + use;
}

/** Noise only ever adds time, so the quickest run is the truest. */
async function quickest(series: Series, size: number, runs: number, patienceMs = PATIENCE_MS): Promise<number> {
  let least = Infinity;
  for (let n = 0; n < runs; n++) {
    const { ms, stopped } = await run(series, unusedSize(series, size), patienceMs);
    least = Math.min(least, ms);
    if (stopped) break;
  }
  return least;
}

async function counted(series: Series, size: number, patienceMs: number): Promise<Run & { steps: number }> {
  return { ...(await run(series, size, patienceMs)), steps: takeSteps() };
}

/** The cost at one size. Unless `thorough`, only a short run is repeated, since noise matters most to those. */
export async function screen(series: Series, thorough: boolean): Promise<Reading> {
  const { steps, threw, stopped, ms: first } = await counted(series, SCREEN.size, SCREEN.patienceMs);
  if (stopped) return { steps, threw, ms: first, power: EXPLOSIVE };
  const isMany = steps >= SCREEN.leastSteps;
  const fewer = isMany ? (await counted(series, SCREEN.size / FACTOR, SCREEN.patienceMs)).steps : 0;
  const isShort = first >= SCREEN.leastMs && first < SCREEN.repeatBelowMs;
  const repeats = thorough ? 5 : Number(isShort);
  const ms = Math.min(first, await quickest(series, SCREEN.size, repeats));
  if (repeats > 0) takeSteps();
  return { steps, threw, ms, power: powerOf(fewer, steps) };
}

/** A fast path for small inputs makes one jump, so the cost must grow over both intervals. */
function steadyPower([small = 0, middle = 0, large = 0]: number[], allowance = 0): number {
  return Math.min(powerOf(small, middle) + allowance, powerOf(middle, large));
}

async function countedPower(series: Series): Promise<number> {
  const counts: number[] = [];
  takeSteps();
  for (const size of COUNTED_SIZES) {
    const { steps, stopped } = await counted(series, size, PATIENCE_MS);
    if (stopped) return 0;
    counts.push(steps);
  }
  return steadyPower(counts);
}

/** For what the engine does without counting, as in regular expressions. Doubles the size until a run is long enough. */
async function timedPower(series: Series, { enoughMs, lastSize, overhead }: typeof FIRST_LOOK): Promise<number> {
  const time = (size: number, runs: number): Promise<number> => quickest(series, size, runs, enoughMs * 5);
  let size = FIRST_SIZE;
  let large = await time(size, 2);
  if (large >= enoughMs) return 0;
  while (large < enoughMs && size < lastSize) {
    size *= 2;
    large = await time(size, 1);
    if (large >= enoughMs && large < enoughMs * 5) large = Math.min(large, await time(size, 1));
  }
  if (large < SLIGHT_MS) return 0;
  const middle = await time(size / FACTOR, 3);
  const small = await time(size / FACTOR ** 2, 5);
  const last = powerOf(middle, large);
  return last >= EXPLOSIVE ? last : steadyPower([small, middle, large], overhead);
}

/** The power of the size with which the cost grows: about 1 if linear and 2 if quadratic, or 0 if it stays slight. */
export async function growthOf(series: Series): Promise<number> {
  let timed = await timedPower(series, FIRST_LOOK);
  if (timed >= EXPLOSIVE) return timed;
  const steps = await countedPower(series);
  if (steps >= CLEAR.above) return steps;
  // Linear work looks steeper as it outgrows the caches and the young heap, but only for a while.
  if (timed > CLEAR.below && timed < CLEAR.above) timed = await timedPower(series, SECOND_LOOK);
  return Math.max(timed, steps);
}
