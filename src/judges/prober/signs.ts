import type { Difference } from './difference.ts';
import { effectOf } from './effect.ts';
import { isSameWord, wordsOf } from './explain.ts';
import { type Probe, valuesOf } from './probe.ts';
import { traitsOf } from './traits.ts';

/** What tells a mistake from the intended change. None of it is proof, so it only ever orders findings. */
export interface Signs {
  /** The head crashes or hangs, and the input has the shape of its examples. */
  breaksDown: boolean;
  /** How far the input strays from its examples. */
  oddness: number;
  /** How little the docs and tests show of the functions that it calls. */
  obscurity: number;
  /** How unlike real input its texts are. */
  garbled: number;
  /** Only a field was added, or one way to say "nothing" became another. */
  minor: boolean;
  /** The share of all calls like it that differ. What changes every call cannot have escaped the author. */
  pervasive: number;
  /** How much the input needs in order to show the difference. */
  intricacy: number;
  /** The input names an option or a keyword that the change brings in. */
  asksForNew: boolean;
  /** The contract speaks of what is special in the input. */
  inputMentioned: boolean;
  /** The head refuses the input, and the contract says that it will refuse something. */
  refusalAnnounced: boolean;
  /** The base's result holds `NaN`, `undefined` or the like, and the head's does not; or the head leaves its arguments alone. */
  mends: boolean;
  /** The reverse. */
  spoils: boolean;
  /** It is in a field of an instance, which a harmless refactor may change. */
  inField: boolean;
  /** A call that the tests or docs of both sides have differs for the same cause, so the author has likely seen it. */
  breaksExample: boolean;
  /** A call that the change adds to the tests or docs differs for the same cause. */
  likeNewExample: boolean;
}

const ANNOUNCES_REFUSAL = /\b(throw|refus|reject|validat|error|strict|tighten|disallow|forbid|limit)/i;

function namesIn(probe: Probe): string[] {
  return valuesOf(probe).flatMap((value) => {
    if (value.kind === 'object') return value.entries.map(([name]) => name);
    return value.kind === 'string' ? (value.text.match(/[a-z][\w-]{2,}/gi) ?? []) : [];
  });
}

/** The signs that the difference and the words of the change give. `told` is the contract's own text. */
export function signsIn(
  difference: Difference,
  told: string,
  novel: Set<string>,
): Omit<Signs, 'breaksDown' | 'oddness' | 'pervasive' | 'obscurity' | 'garbled' | 'breaksExample' | 'likeNewExample'> {
  const { probe, kind, step, base, head } = difference;
  const traits = traitsOf(probe);
  const special = [
    ...wordsOf(traits.filter((trait) => !/\(\)$|^(object|number|array|boolean)$/.test(trait)).join(' ')),
  ];
  const words = [...wordsOf(told)];
  const { minor, garbage } = effectOf(difference);
  // A function that answers by a callback often returns whatever that happens to return.
  const isIncidental =
    kind === 'value' && base.callbacks !== '' && [base, head].some(({ result }) => result === 'returns undefined');
  return {
    minor: minor || isIncidental,
    intricacy: traits.length + 2 * (probe.steps.length - 1),
    asksForNew: namesIn(probe).some((name) => novel.has(name)),
    inputMentioned: special.some((word) => words.some((other) => isSameWord(word, other))),
    refusalAnnounced: kind === 'refusal' && ANNOUNCES_REFUSAL.test(told),
    mends: garbage < 0 || (kind === 'mutation' && head.arguments === 'unchanged'),
    spoils: garbage > 0,
    inField: Boolean(probe.steps[step]?.read),
  };
}
