import type { Compare } from './difference.ts';
import { likenessOf, mostTelling } from './rank.ts';
import type { Rule } from './ruling.ts';
import { isSteady } from './shrink.ts';
import { brief, type Suspect, witnessed } from './suspect.ts';
import { type Case, keyOf } from './weigh.ts';
import { witnessesFor } from './witness.ts';

const MAX_BINDING = 5;
const MAX_ADVICE = 5;
const MAX_PROOFS = 16;
/** After this, only what would bind is still proven. */
const BACKSTOP_MS = 30_000;
/** Two differences that are this alike are one finding. */
const SAME = 0.9;

const REMEDIES: Record<Rule, string> = {
  'new-crash': 'Handle this input as the base did, or declare the breaking change in the description.',
  'new-hang': 'Make the call end on this input, or declare the breaking change in the description.',
  'documented-result-changed': 'Restore the result, or update the example in the docs.',
  'refactor-changes-behaviour': 'Restore the behaviour, or say in the title and description that it changes.',
  'behaviour-changed': 'If this is meant, say so in the description and cover it with a test.',
};

function toSuspect(found: Case, key: string): Suspect {
  const { rule, effect, target, place, page, plausible, difference } = found;
  const { witness, fallbacks } = witnessed(witnessesFor(difference, target));
  const [input, base, head] = [witness.input, witness.base, witness.head].map((text = '') => brief(text));
  const reasons: Partial<Record<Rule, string>> = {
    'documented-result-changed': `, although ${page} states the base's result`,
    'refactor-changes-behaviour': ', although the change says that it keeps behaviour',
  };
  const isOdd = !plausible && found.profile.signs.oddness >= 1;
  const doubt = isOdd ? ' (no test, example or type shows such an input)' : '';
  return {
    rule,
    key,
    effect: effect === 'binding' ? 'binding' : 'advice',
    declared: effect === 'declared',
    severity: effect === 'binding' ? 'high' : isOdd ? 'low' : 'medium',
    path: place?.file ?? target.file,
    line: place?.line,
    message: `${input} ${base} on the base, but ${head} on the head${reasons[rule] ?? doubt}.`,
    remedy: REMEDIES[rule],
    witness,
    fallbacks,
  };
}

/** The same lines giving the same outcome are one finding. Once they are known to be at fault, all else is noise too. */
function repeats(found: Case, earlier: Case): boolean {
  if (likenessOf(found.profile, earlier.profile) >= SAME) return true;
  if (earlier.effect === 'advice') {
    const [own, other] = [found, earlier].map(({ name, profile, difference }) => [
      name,
      profile.cause,
      difference.head[difference.aspect],
    ]);
    return `${own}` === `${other}`;
  }
  const { cause } = earlier.profile;
  const addsNothing = found.difference.kind === earlier.difference.kind || found.effect === 'advice';
  return keyOf(found) === keyOf(earlier) || (addsNothing && cause !== undefined && found.points.includes(cause));
}

/** Proves the cases that bind, then the most telling of the others, until there are enough. */
export async function select(
  cases: Case[],
  compare: Compare,
  prove: (suspect: Suspect) => Promise<Suspect | undefined>,
): Promise<Suspect[]> {
  const chosen: { found: Case; suspect: Suspect }[] = [];
  const deadline = performance.now() + BACKSTOP_MS;
  let proofs = 0;
  const groups = [
    { wanted: (found: Case) => found.effect === 'binding' && found.page !== undefined, limit: MAX_BINDING },
    { wanted: (found: Case) => found.effect === 'binding' && found.page === undefined, limit: MAX_BINDING },
    { wanted: (found: Case) => found.effect === 'declared', limit: MAX_ADVICE },
    { wanted: (found: Case) => found.effect === 'advice', limit: MAX_ADVICE },
  ];
  for (const { wanted, limit } of groups) {
    let waiting = cases.filter(wanted);
    while (proofs < MAX_PROOFS) {
      waiting = waiting.filter((one) => !chosen.some(({ found }) => repeats(one, found)));
      const found = mostTelling(
        waiting,
        chosen.map((one) => one.found.profile),
      );
      if (!found || chosen.filter((one) => one.found.effect === found.effect).length >= limit) break;
      if (found.effect === 'advice' && performance.now() > deadline) break;
      waiting = waiting.filter((one) => one !== found);
      if (!(await isSteady(found.difference, compare))) continue;
      proofs++;
      const isTaken = chosen.some(({ suspect }) => suspect.key === keyOf(found));
      const suspect = await prove(toSuspect(found, keyOf(found, isTaken)));
      if (suspect) chosen.push({ found, suspect });
    }
  }
  return chosen.map(({ suspect }) => suspect);
}
