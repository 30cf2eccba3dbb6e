import type { Difference } from './difference.ts';
import { valuesOf } from './probe.ts';

/** What is known about a difference, besides the difference itself. */
export interface Circumstances {
  plausible: boolean;
  /** The whole change says that it keeps behaviour. */
  keepsBehaviour: boolean;
  /** Some caller that the change did not adapt sees the result: the function is public, or its callers are as they were. */
  observable: boolean;
  /** The head's docs state the result that the base gave. */
  documented: boolean;
  /** The contract declares a break of this function. */
  declared: boolean;
  /** A new or updated passing test reaches every changed line that ran. */
  tested: boolean;
  /** The contract speaks of the function, its input or those lines. */
  mentioned: boolean;
}

export type Rule =
  'new-crash' | 'new-hang' | 'documented-result-changed' | 'refactor-changes-behaviour' | 'behaviour-changed';

export interface Ruling {
  rule: Rule;
  /** `declared`: it would bind, but the author owns up to it. `none`: it is the intended change. */
  effect: 'binding' | 'advice' | 'declared' | 'none';
}

/** Past this, time or memory may run out for no fault of the code's. */
const MODEST = 10_000;

function bindingRule({ kind, probe, head }: Difference, facts: Circumstances): Rule | undefined {
  if (facts.documented) return 'documented-result-changed';
  const exhausts = kind === 'hang' || head.accident?.startsWith('RangeError');
  const isHuge = valuesOf(probe).some((value) => value.kind === 'number' && Math.abs(value.number) > MODEST);
  if (!facts.plausible || (exhausts && isHuge)) return undefined;
  if (kind === 'crash' || kind === 'hang') return `new-${kind}`;
  return facts.keepsBehaviour && facts.observable ? 'refactor-changes-behaviour' : undefined;
}

/** Rule 4: a difference is not yet a bug. */
export function ruleOn(difference: Difference, facts: Circumstances): Ruling {
  const { kind } = difference;
  const rule = bindingRule(difference, facts);
  if (rule) return { rule, effect: facts.declared ? 'declared' : 'binding' };
  const intended = facts.tested && facts.mentioned && !facts.keepsBehaviour;
  return {
    rule: kind === 'crash' || kind === 'hang' ? `new-${kind}` : 'behaviour-changed',
    effect: intended ? 'none' : 'advice',
  };
}
