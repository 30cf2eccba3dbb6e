import type { Frozen } from '../../freeze/freeze.ts';
import { declaresBreak, keepsBehaviour, ownWords } from '../../freeze/intent.ts';
import { memo } from '../../memo.ts';
import type { Difference } from './difference.ts';
import { isSameWord, wordsOf } from './explain.ts';
import type { Mark } from './instrument.ts';
import { calleeOf, type Step } from './probe.ts';
import { renderCalls } from './render.ts';
import { type Circumstances, type Rule, type Ruling, ruleOn } from './ruling.ts';
import { brief, type Suspect, witnessed } from './suspect.ts';
import type { Target } from './targets.ts';
import { witnessesFor } from './witness.ts';

export interface Lead {
  difference: Difference;
  plausible: boolean;
  /** The page of the docs that states the base's result. */
  page?: string;
}

export interface Case extends Lead, Ruling {
  target: Target;
  /** The function that shows it, for a reader. */
  name: string;
  /** The changed statement that most likely causes it. */
  cause?: Mark;
}

export interface Scales {
  frozen: Frozen;
  targets: Target[];
  marks: Mark[];
  /** Runs the change's tests, so it is called only when there is a difference to explain. */
  testedMarks(): Promise<Set<number>>;
}

const REMEDIES: Record<Rule, string> = {
  'new-crash': 'Handle this input as the base did, or declare the breaking change in the description.',
  'new-hang': 'Make the call end on this input, or declare the breaking change in the description.',
  'documented-result-changed': 'Restore the result, or update the example in the docs.',
  'refactor-changes-behaviour': 'Restore the behaviour, or say in the title and description that it changes.',
  'behaviour-changed': 'If this is meant, say so in the description and cover it with a test.',
};

function namesOf({ probe, step }: Difference, target: Target): string[] {
  const callees = [probe.steps[0], probe.steps[step]].map((one) => calleeOf(one as Step).replace(/^#/, ''));
  return [...new Set(callees.filter(Boolean).map((callee) => (callee === 'default' ? target.name : callee)))];
}

/** Other files use the function, and the change edits none of them. Otherwise it may have moved work between them. */
async function hasUnadaptedCallers({ repo, head, files }: Frozen, file: string, name: string): Promise<boolean> {
  const users = (await repo.search(head, [name.replace(/\..*/, '')], { wholeWords: true })).map(({ path }) => path);
  const others = new Set(users.filter((path) => path !== file && /\.\w*[jt]sx?$/.test(path)));
  return others.size > 0 && !files.some(({ path }) => others.has(path));
}

/** Rules on every lead, and gives those worth reporting, most suspicious first. */
export async function weigh(leads: Lead[], { frozen, targets, marks, testedMarks }: Scales): Promise<Case[]> {
  const { contract } = frozen;
  const keeps = keepsBehaviour(contract);
  const told = [...wordsOf(ownWords(contract))];
  const declares = memo((names: string) => declaresBreak(contract, names.split(/[ .]/).concat(names.split(' '))));
  const unadapted = memo((key: string) => hasUnadaptedCallers(frozen, ...(key.split('\0') as [string, string])));
  const tested = memo(testedMarks);
  const cases: Case[] = [];

  for (const lead of leads) {
    const { difference, plausible, page } = lead;
    const target = targets.find(({ id }) => id === difference.probe.target) as Target;
    const names = namesOf(difference, target);
    const causes = difference.reached.flatMap((id) => marks[id] ?? []);
    const about = [
      ...names,
      renderCalls(difference.probe, ''),
      ...causes.flatMap(({ within, code }) => [within, code]),
    ];
    const facts: Circumstances = {
      plausible,
      keepsBehaviour: keeps,
      observable: target.isPublic || (keeps && (await unadapted(`${target.file}\0${names[0]}`))),
      documented: page !== undefined,
      declared: declares(names.join(' ')),
      mentioned: [...wordsOf(about.join(' '))].some((word) => told.some((other) => isSameWord(word, other))),
      tested: false,
    };
    if (ruleOn(difference, { ...facts, tested: true }).effect === 'none' && causes.length > 0) {
      const reached = await tested(undefined);
      facts.tested = difference.reached.every((id) => reached.has(id));
    }
    cases.push({ ...lead, ...ruleOn(difference, facts), target, name: names.join('.'), cause: causes[0] });
  }
  const weight = ({ effect, suspicion, target, page }: Case): number =>
    (effect === 'binding' ? 100 : 0) + (page ? 20 : 0) + suspicion + (target.isPublic ? 3 : 0);
  return cases
    .filter(({ effect }) => effect !== 'none')
    .sort((a, b) => weight(b) - weight(a) || a.difference.reached.length - b.difference.reached.length);
}

/** Holds no line number and no input, so it survives pushes. */
export function keyOf({ name, difference, cause }: Case): string {
  return [name, difference.kind, cause?.within ?? ''].join(' ');
}

export function toSuspect(found: Case, difference: Difference): Suspect {
  const { rule, effect, target, cause, page, plausible } = found;
  const { witness, fallbacks } = witnessed(witnessesFor(difference, target));
  const [input, base, head] = [witness.input, witness.base, witness.head].map((text = '') => brief(text));
  const reasons: Partial<Record<Rule, string>> = {
    'documented-result-changed': `, although ${page} states the base's result`,
    'refactor-changes-behaviour': ', although the change says that it keeps behaviour',
  };
  const doubt = plausible ? '' : ' (no test, example or type shows such an input)';
  return {
    rule,
    key: keyOf(found),
    effect: effect === 'binding' ? 'binding' : 'advice',
    declared: effect === 'declared',
    severity: effect === 'binding' ? 'high' : plausible ? 'medium' : 'low',
    path: cause?.file ?? target.file,
    line: cause?.line,
    message: `${input} ${base} on the base, but ${head} on the head${reasons[rule] ?? doubt}.`,
    remedy: REMEDIES[rule],
    witness,
    fallbacks,
  };
}
