import type { Compare } from './difference.ts';
import type { Shapes } from './shapes.ts';
import { isSteady, shrink } from './shrink.ts';
import { firstProven, type Suspect } from './suspect.ts';
import { type Case, keyOf, toSuspect } from './weigh.ts';

const MAX_BINDING = 5;
const MAX_ADVICE = 5;
const MAX_ATTEMPTS = 16;

/** Its changed lines include all of another's, with the same effect, so it most likely has the same cause. */
function repeats(found: Case, earlier: Case): boolean {
  if (keyOf(found) === keyOf(earlier)) return true;
  const [own, other] = [found.difference, earlier.difference];
  const sameLines = other.reached.length > 0 && other.reached.every((mark) => own.reached.includes(mark));
  // Once lines are known to be at fault, what else they do to odd inputs is noise.
  const addsNothing = own.kind === other.kind || (earlier.effect === 'binding' && found.effect !== 'binding');
  return sameLines && addsNothing;
}

/** Shrinks and proves the best case of each cause, in order, until there are enough. */
export async function select(
  cases: Case[],
  compare: Compare,
  shapes: Shapes,
  proves: (suspect: Suspect) => Promise<boolean>,
): Promise<Suspect[]> {
  const chosen: { found: Case; suspect: Suspect }[] = [];
  let attempts = 0;
  for (const found of cases) {
    const binds = found.effect === 'binding';
    const alike = chosen.filter(({ suspect }) => (suspect.effect === 'binding') === binds);
    if (alike.length >= (binds ? MAX_BINDING : MAX_ADVICE) || chosen.some((one) => repeats(found, one.found))) continue;
    if (++attempts > MAX_ATTEMPTS) break;
    // An example from the docs is clearest as it was written.
    const difference = await shrink(
      found.difference,
      compare,
      (probe) => !found.page && shapes.isPlausible(probe) === found.plausible,
    );
    if (!(await isSteady(difference, compare))) continue;
    const suspect = await firstProven(toSuspect(found, difference), proves);
    if (suspect) chosen.push({ found, suspect });
  }
  return chosen.map(({ suspect }) => suspect);
}
