import { type Compare, type Comparison, fails, readingOf, sizeOf } from '../difference.ts';
import { calleeOf, type Probe, type Step } from '../probe.ts';
import { renderProgram } from '../render.ts';
import type { Seed } from '../seeds/gather.ts';
import { traitsOf } from '../traits.ts';
import { Corpus, type Parent } from './corpus.ts';
import type { Findings } from './findings.ts';
import type { Materials } from './materials.ts';
import type { Points } from './points.ts';

/** What every part of one search shares. */
export interface Ground {
  compare: Compare;
  points: Points;
  materials: Materials;
  findings: Findings;
  /** The marks that any probe ran. */
  reached: Set<number>;
  /** The backstop, on the clock of `performance`. */
  deadline: number;
}

/** A probe to run, and where it came from. */
export interface Candidate {
  probe: Probe;
  parent?: Parent;
  isSeed?: boolean;
  age?: Seed['age'];
}

const BATCH = 200;
const MAX_HANGS = 3;
/** So many branches take about as long as sending a probe and describing its result. */
const WORK_PER_PROBE = 4000;
const HANG_COST = 500;
const PROBES_PER_READING = 2000;

function rootOf({ target, steps }: Probe): string {
  return `${target}\0${calleeOf(steps[0] as Step)}`;
}

function isNewTo<Item>(set: Set<Item>, item: Item): boolean {
  return set.size < set.add(item).size;
}

/** Runs candidates, records their differences, and keeps those that did something new. */
export class Explorer {
  readonly corpus = new Corpus();
  /** Probes that read a field which was seen to differ. */
  readonly readings: Candidate[] = [];
  /** In probes. One that runs long counts as several. */
  spent = 0;
  /** What was spent when a probe last took a new branch or differed in a new way. */
  lastNews = 0;
  readonly tried = new Set<string>();
  readonly #paths = new Set<string>();
  readonly #hangs = new Map<string, number>();
  readonly #ground: Ground;

  constructor(ground: Ground) {
    this.#ground = ground;
  }

  /** The workers run one batch while the next is made, so a batch's lessons always come one batch late. */
  async attempt(candidates: Iterable<Candidate>, allowance: number): Promise<void> {
    const limit = this.spent + allowance;
    let [learned, batch] = [async (): Promise<void> => {}, [] as Candidate[]];
    const send = async (): Promise<void> => {
      const [earlier, sent] = [learned, batch];
      const running = this.#ground.compare(sent.map(({ probe }) => probe));
      running.catch(() => {});
      learned = async () => {
        for (const [n, comparison] of (await running).entries()) this.#learn(comparison, sent[n] as Candidate);
      };
      batch = [];
      await earlier();
    };
    for (const candidate of candidates) {
      const { probe } = candidate;
      const mayRun = (this.#hangs.get(rootOf(probe)) ?? 0) < MAX_HANGS;
      if (mayRun && isNewTo(this.tried, probe.target + renderProgram(probe))) batch.push(candidate);
      // Small batches at first, since every probe of a function that hangs costs the whole patience.
      if (batch.length >= Math.min(BATCH, 3 + this.spent / 8, 5 + (limit - this.spent) / 4)) await send();
      if (this.spent >= limit || performance.now() > this.#ground.deadline) break;
    }
    await send();
    await learned();
  }

  #costOf(probe: Probe): number {
    const { shapes, garbledness } = this.#ground.materials;
    return shapes.oddnessOf(probe) + shapes.obscurityOf(probe) + garbledness(probe) / 2 + Math.log2(sizeOf(probe)) / 2;
  }

  #learn(comparison: Comparison, { parent, isSeed = false, age }: Candidate): void {
    const { points, findings, reached } = this.#ground;
    const { probe, base, head, difference } = comparison;
    const changed = points.changed(base, head);
    const hung = [...base.steps, ...head.steps].some(({ result }) => result === 'hangs');
    this.spent += hung ? HANG_COST : 1 + Math.max(base.work, head.work) / WORK_PER_PROBE;
    for (const mark of head.reached) reached.add(mark);
    findings.count(comparison, changed);
    if (difference) {
      const before = parent && !parent.differs ? traitsOf(parent.probe) : undefined;
      const trigger = before ? traitsOf(probe).filter((trait) => !before.includes(trait)) : [];
      const sighting = {
        difference,
        points: changed,
        cost: this.#costOf(probe),
        plausible: this.#ground.materials.shapes.isPlausible(probe),
        age,
        trigger: trigger.sort((a, b) => b.length - a.length).slice(0, 4),
      };
      if (findings.add(sighting)) this.lastNews = this.spent;
    } else {
      const reading = readingOf(comparison);
      const kind = reading && [
        reading.steps.at(-1)?.path.at(-1),
        findings.causeOf(changed),
        Math.floor(this.spent / PROBES_PER_READING),
      ];
      if (reading && isNewTo(this.#paths, `${kind}`)) this.readings.push({ probe: reading });
    }
    if (hung) this.#hangs.set(rootOf(probe), (this.#hangs.get(rootOf(probe)) ?? 0) + 1);
    else this.#keep(comparison, changed, isSeed);
  }

  #keep({ probe, base, head, difference }: Comparison, changed: number[], isSeed: boolean): void {
    const { points, materials } = this.#ground;
    const last = base.steps.at(-1);
    if (!last) return;
    const isHot = changed.length > 0 || difference !== undefined;
    const outcome = fails(last) || last.result.slice(8, 9).replace(/\d/, '0');
    const ending = [rootOf(probe), calleeOf(probe.steps.at(-1) as Step), isHot, outcome].join('\0');
    const all = points.all(base, head);
    const isNew = all.some((point) => !this.corpus.has(point));
    if (isNew && isHot) this.lastNews = this.spent;
    if (!(isNewTo(this.#paths, `${ending}\0${changed}`) || isNew || isSeed)) return;
    const broken = base.steps.filter(fails).length + (base.steps.some(({ accident }) => accident) ? 2 : 0);
    const cost = this.#costOf(probe) + broken + (difference ? 0.7 : 0);
    const parent: Parent = {
      probe,
      methods: base.steps.map(({ methods }) => methods),
      cost,
      differs: Boolean(difference),
    };
    for (const point of all) {
      const { distance } = points.at(point);
      if (distance !== 'far' || !this.corpus.has(point)) this.corpus.add(point, distance, parent, materials.random);
    }
    if (isSeed && isHot) this.corpus.add(rootOf(probe), 'seed', parent, materials.random);
    else if (broken === 0) this.corpus.add(ending, difference ? 'near' : 'far', parent, materials.random);
  }
}
