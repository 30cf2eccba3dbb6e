import { digestOf } from '../../digest.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { declaresBreak, keepsBehaviour, ownWords } from '../../freeze/intent.ts';
import { memo } from '../../memo.ts';
import type { Compare, Difference } from './difference.ts';
import { effectOf } from './effect.ts';
import { isSameWord, wordsOf } from './explain.ts';
import type { Mark } from './instrument.ts';
import { isPlausible } from './plausible.ts';
import { calleeOf, type Step } from './probe.ts';
import type { Profile } from './rank.ts';
import { renderCalls } from './render.ts';
import { type Circumstances, type Ruling, ruleOn } from './ruling.ts';
import type { Findings, Sighting } from './search/findings.ts';
import type { Materials } from './search/materials.ts';
import type { Points } from './search/points.ts';
import { signsIn } from './signs.ts';
import type { Target } from './targets.ts';
import { traitsOf } from './traits.ts';

export interface Lead extends Pick<Sighting, 'difference' | 'points'> {
  /** The page of the docs that states the base's result. */
  page?: string;
}

export interface Case extends Lead, Ruling {
  target: Target;
  plausible: boolean;
  /** The function that shows it, for a reader. */
  name: string;
  /** The head's changed line that most likely causes it. */
  place?: Pick<Mark, 'file' | 'line' | 'within'>;
  profile: Profile;
}

export interface Scales {
  frozen: Frozen;
  targets: Target[];
  marks: Mark[];
  points: Points;
  findings: Findings;
  materials: Materials;
  compare: Compare;
  /** Waits for the change's tests, so it is called only when there is a difference to explain. */
  testedMarks(): Promise<Set<number>>;
}

function namesOf({ probe, step }: Difference, target: Target): string[] {
  const calls = [probe.steps[0], probe.steps[step]].filter((one) => !one?.read);
  const callees = calls.map((one) => calleeOf(one as Step).replace(/^#/, ''));
  return [...new Set(callees.filter(Boolean).map((callee) => (callee === 'default' ? target.name : callee)))];
}

/** Other files use the function, and the change edits none of them. Otherwise it may have moved work between them. */
async function hasUnadaptedCallers({ repo, head, files }: Frozen, file: string, name: string): Promise<boolean> {
  const users = (await repo.search(head, [name.replace(/\..*/, '')], { wholeWords: true })).map(({ path }) => path);
  const others = new Set(users.filter((path) => path !== file && /\.\w*[jt]sx?$/.test(path)));
  return others.size > 0 && !files.some(({ path }) => others.has(path));
}

/** Rules on every lead, and gives those worth reporting. */
export async function weigh(leads: Lead[], scales: Scales): Promise<Case[]> {
  const { frozen, targets, marks, points, findings, materials, compare } = scales;
  const { contract } = frozen;
  const [keeps, told] = [keepsBehaviour(contract), ownWords(contract)];
  const toldWords = [...wordsOf(told)];
  const declares = memo((names: string) => declaresBreak(contract, names.split(/[ .]/).concat(names.split(' '))));
  const unadapted = memo((key: string) => hasUnadaptedCallers(frozen, ...(key.split('\0') as [string, string])));
  const tested = memo(scales.testedMarks);
  const cases: Case[] = [];

  for (const lead of leads) {
    const { difference, page } = lead;
    const { probe, kind, reached } = difference;
    const target = targets.find(({ id }) => id === probe.target) as Target;
    const names = namesOf(difference, target);
    const causes = reached.flatMap((id) => marks[id] ?? []);
    const about = [...names, renderCalls(probe, ''), ...causes.flatMap(({ within, code }) => [within, code])];
    const plausible = page !== undefined || (await isPlausible(difference, target, materials.shapes, compare));
    const signs = {
      breaksDown: plausible && (kind === 'crash' || kind === 'hang'),
      ...signsIn(difference, told, materials.novel),
      oddness: materials.shapes.oddnessOf(probe),
      obscurity: materials.shapes.obscurityOf(probe),
      garbled: materials.garbledness(probe),
      pervasive: findings.shareDiffering(probe),
      breaksExample: findings.isLikeExample(lead, 'kept'),
      likeNewExample: findings.isLikeExample(lead, 'edited'),
    };
    const facts: Circumstances = {
      plausible,
      keepsBehaviour: keeps,
      observable: !signs.inField && (target.isPublic || (keeps && (await unadapted(`${target.file}\0${names[0]}`)))),
      documented: page !== undefined,
      declared: declares(names.join(' ')),
      mentioned: [...wordsOf(about.join(' '))].some((word) => toldWords.some((other) => isSameWord(word, other))),
      tested: false,
    };
    if (ruleOn(difference, facts).effect === 'advice' && causes.length > 0) {
      const underTest = await tested(undefined);
      facts.tested = reached.every((id) => underTest.has(id));
    }
    const onHead = findings.causeOf(lead.points.filter((point) => points.at(point).side === 'head'));
    const profile: Profile = {
      kind,
      signs,
      isPublic: target.isPublic,
      tested: facts.tested,
      callee: names.join('.'),
      cause: findings.causeOf(lead.points),
      points: lead.points,
      effect: effectOf(difference),
      traits: traitsOf(probe),
    };
    const place = onHead === undefined ? undefined : points.at(onHead);
    cases.push({
      ...lead,
      ...ruleOn(difference, facts),
      target,
      plausible,
      name: profile.callee,
      place,
      profile,
    });
  }
  return cases.filter(({ effect }) => effect !== 'none');
}

/** Holds no line number and no input, so it survives pushes. `apart` adds what tells it from another in its function. */
export function keyOf({ name, difference, place, profile }: Case, apart = false): string {
  const parts = [name, difference.kind, place?.within ?? ''];
  return [...parts, ...(apart ? [digestOf([profile.traits, profile.effect.fine]).slice(0, 8)] : [])].join(' ');
}
