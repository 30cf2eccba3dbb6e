import type { Assertion } from './outline.ts';

export type Weakening = 'wrapped' | 'cut short' | 'loosened';

function isSame(a: Assertion, b: Assertion): boolean {
  return a.subject === b.subject && a.expected === b.expected;
}

/** Every test of a change is held against one long list, so its keys are kept. */
const knownKeys = new WeakMap<Assertion[], Set<string>>();

function keyOf({ subject, expected }: Assertion): string {
  return `${subject}\n${expected}`;
}

/** Those of `assertions` that `others` lack. */
export function without(assertions: Assertion[], others: Assertion[]): Assertion[] {
  const known = knownKeys.get(others) ?? new Set(others.map(keyOf));
  knownKeys.set(others, known);
  return assertions.filter((assertion) => !known.has(keyOf(assertion)));
}

/** A long test repeats one assertion for many inputs, so one more of a kind that it already had counts too. */
function additions(before: Assertion[], after: Assertion[]): Assertion[] {
  const counts = new Map<string, number>();
  const add = (assertion: Assertion, step: number): number => {
    const count = (counts.get(keyOf(assertion)) ?? 0) + step;
    counts.set(keyOf(assertion), count);
    return count;
  };
  for (const assertion of before) add(assertion, -1);
  return after.filter((assertion) => add(assertion, 1) > 0);
}

function isAsStrong(next: Assertion, old: Assertion): boolean {
  if (next.strength === 'empty') return false;
  if (old.strength !== 'exact') return true;
  return next.strength === 'exact' || (next.strength === 'yes-no' && !(old.throws && next.throws));
}

/**
 * How a test's assertions were weakened, if they were. An assertion that gave way to another as strong is no
 * weakening, whatever its input and value, and nor is one that went to another test (`elsewhere`).
 */
export function weakeningOf(
  before: Assertion[],
  after: Assertion[],
  elsewhere: Assertion[] = [],
): Weakening | undefined {
  const real = before.filter(({ strength }) => strength !== 'empty');
  const usual = new Set(before.flatMap(({ hindrances }) => hindrances));
  const gained = additions(before, after);
  for (const old of without(real, elsewhere)) {
    const kept = after.filter((next) => isSame(next, old));
    const added = kept.map(({ hindrances }) => hindrances.find((kind) => !old.hindrances.includes(kind)));
    if (kept.length > 0) {
      if (added.every(Boolean) && !gained.some((next) => next.subject === old.subject && isAsStrong(next, old)))
        return added[0] === 'wrapped' ? 'wrapped' : 'cut short';
      continue;
    }
    const onSubject = gained.filter(({ subject }) => subject === old.subject);
    const heirs = (onSubject.length > 0 ? onSubject : gained).filter((next) => isAsStrong(next, old));
    // One exact value may give way to exact values of its parts.
    const parts = gained.filter(({ strength }) => strength === 'exact').length > 1;
    if (heirs.length === 0 && !parts) return 'loosened';
    const muted = heirs.map(({ hindrances }) => hindrances.find((kind) => kind !== 'conditional' && !usual.has(kind)));
    if (muted.length > 0 && muted.every(Boolean)) return muted[0] === 'wrapped' ? 'wrapped' : 'cut short';
  }
  return undefined;
}
