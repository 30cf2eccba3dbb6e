import { excerpt } from '../../sandbox/capped-output.ts';
import { LIMIT_REMEDY, limitHit } from '../../sandbox/limits/notice.ts';
import type { Outcome } from '../../sandbox/sandbox.ts';
import type { Observation } from '../../verdict/evidence.ts';

/** For a command that failed on the head. Where the base passes one of the operator's limits, nothing can be compared. */
export function baseOverLimit(command: string, base: Outcome | undefined, head: Outcome): Observation | undefined {
  const limit = base && limitHit(base);
  if (!limit) return undefined;
  const onHead = limitHit(head) === limit ? 'and on the head' : 'and fails on the head';
  return {
    rule: 'over-limit',
    key: command,
    effect: 'unverified',
    message: `Could not verify: \`${command}\` is stopped at ${limit} on the base, ${onHead}.`,
    remedy: LIMIT_REMEDY,
    output: excerpt(head.output),
  };
}
