import * as z from 'zod';
import type { Context } from '../../../context.ts';
import type { Frozen } from '../../../freeze/freeze.ts';
import { provesRegression } from '../../../proof/witness.ts';
import type { Tree } from '../../../workspace/tree.ts';
import { namer } from '../plain/names.ts';
import { calleeOf, type Probe, type Step } from '../probe.ts';
import type { Vocabulary } from '../seeds/literals.ts';
import { brief, type Suspect } from '../suspect.ts';
import { changedScripts, type Target } from '../targets.ts';
import { harnessWitness, loading } from '../witness.ts';
import { type HotSpot, hotSpotsOf } from './hot-spots.ts';
import { EXPLOSIVE, PLAN_FILE, type Plan, READINGS, type Reading } from './protocol.ts';
import { type Grown, seriesOf } from './series.ts';

const MAX_FILES = 200;
const MAX_FINDINGS = 2;
const MAX_CONFIRMED = 30;
const MAX_MEASURED = 6;
const TRIES_A_FUNCTION = 3;
/** The power from which a screening earns a closer look. */
const SUSPICIOUS = 1.2;
const TIMEOUT_MS = 20_000;
/** Powers of the size. The witness's limit lies between the sides. Linear work that outgrows the caches reads up to 1.5. */
const ORDERS = [
  {
    baseBelow: 1.58,
    limit: 1.65,
    headFrom: 1.75,
    base: 'takes linear time or less',
    head: 'takes quadratic time or worse',
  },
  { baseBelow: 3, limit: 4, headFrom: EXPLOSIVE, base: 'takes polynomial time', head: 'takes exponential time' },
];

// The change's code can write to the report too.
const readingSchema = z.object({ steps: z.number(), ms: z.number(), threw: z.boolean(), power: z.number() });

function decode(line: string): Reading | undefined {
  try {
    return readingSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

async function readings(tree: Tree, plan: Plan, signal: AbortSignal): Promise<(Reading | undefined)[]> {
  const { reports } = await tree.run({
    command: 'exec node --max-old-space-size=1024 "$PAIR_VERIFY_INSIDE/growth-meter.cjs"',
    files: { [PLAN_FILE]: JSON.stringify(plan) },
    timeoutMs: TIMEOUT_MS,
    background: true,
    signal,
  });
  return (reports.get(READINGS) ?? '').split('\n').map(decode);
}

async function hotSpots({ repo, head, files }: Frozen): Promise<HotSpot[]> {
  const scripts = changedScripts(files).slice(0, MAX_FILES);
  const sources = await repo.readAll(
    head,
    scripts.map(({ path }) => path),
  );
  return scripts.flatMap((file) => hotSpotsOf(file, sources.get(file.path) ?? ''));
}

function looksSlower(base: Reading | undefined, head: Reading | undefined): boolean {
  // Where the base refused the input, it has no running time to keep.
  if (!base || !head || (base.threw && !head.threw && head.power < EXPLOSIVE)) return false;
  const steepens = head.power >= SUSPICIOUS && base.power < SUSPICIOUS && head.steps > 2 * base.steps;
  return steepens || head.ms > 0.2 + 2.5 * base.ms;
}

function nameOf({ probe, step }: Grown, target: Target): string {
  const callee = calleeOf(probe.steps[step] as Step).replace(/^#/, '');
  return callee === 'default' || callee === '' ? target.name : callee;
}

function suspectOf(grown: Grown, target: Target, spot: HotSpot, order: (typeof ORDERS)[number]): Suspect {
  const name = nameOf(grown, target);
  const lines = [
    'kit.startCounting();',
    `const { subject } = await ${loading(target.address)};`,
    `const power = await kit.growthOf(${grown.program});`,
    `assert.ok(power < ${order.limit}, 'it ${order.head}');`,
  ];
  return {
    rule: 'slower-by-an-order',
    key: name,
    effect: 'advice',
    severity: 'medium',
    path: spot.file,
    line: spot.line,
    message: `${brief(name)} is slower by an order as its input grows: it ${order.base} on the base, but ${order.head} on the head.`,
    remedy:
      'Look for a scan or a copy inside a loop, or a regular expression that backtracks. Or limit the size of the input.',
    witness: { ...harnessWitness(lines, 'growth-kit'), input: grown.shown, base: order.base, head: order.head },
  };
}

/** Grows one input of the probes at a time, and reports where the head's cost grows by a higher order. All are proven. */
export async function findSlowdowns(
  { frozen, signal }: Context,
  { base, head }: { base: Tree; head: Tree },
  targets: Target[],
  probes: Probe[],
  vocabulary: Vocabulary,
): Promise<Suspect[]> {
  const spots = probes.length > 0 ? await hotSpots(frozen) : [];
  const targetOf = (id: string): Target => targets.find((target) => target.id === id) as Target;
  const all = spots.length > 0 ? seriesOf(probes, vocabulary.strings, (id) => namer()(targetOf(id).name)) : [];
  if (all.length === 0) return [];

  function read(tree: Tree, task: Plan['task'], grown: Grown[]): Promise<(Reading | undefined)[]> {
    const series = grown.map(({ probe, program }) => ({ address: targetOf(probe.target).address, program }));
    return readings(tree, { task, series }, signal);
  }

  async function sift(task: Plan['task'], grown: Grown[]): Promise<Grown[]> {
    if (grown.length === 0) return [];
    const [before, after] = await Promise.all([read(base, task, grown), read(head, task, grown)]);
    return grown.filter((_, n) => looksSlower(before[n], after[n]));
  }

  const powerOn = async (tree: Tree, grown: Grown): Promise<number> =>
    (await read(tree, 'measure', [grown]))[0]?.power ?? NaN;
  const suspicious = await sift('confirm', (await sift('screen', all)).slice(0, MAX_CONFIRMED));
  const found: Suspect[] = [];
  const tried: string[] = [];
  for (const grown of suspicious) {
    const target = targetOf(grown.probe.target);
    const name = nameOf(grown, target);
    const near = spots.find(({ within }) => within.includes(name.replace(/^.*\./, '')));
    const spot = near ?? spots.find(({ file }) => file === target.file) ?? (spots[0] as HotSpot);
    const isKnown = found.some(({ key, path, line }) => key === name || (path === spot.file && line === spot.line));
    if (isKnown || tried.filter((other) => other === name).length >= TRIES_A_FUNCTION) continue;
    if (tried.push(name) > MAX_MEASURED || found.length >= MAX_FINDINGS) break;

    const is = await powerOn(head, grown);
    const was = ORDERS.some(({ headFrom }) => is >= headFrom) ? await powerOn(base, grown) : NaN;
    const order = ORDERS.find(({ baseBelow, headFrom }) => was < baseBelow && is >= headFrom);
    const suspect = order && suspectOf(grown, target, spot, order);
    if (suspect && (await provesRegression(base, head, suspect.witness, signal))) found.push(suspect);
  }
  return found;
}
