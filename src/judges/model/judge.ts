import type { Context } from '../../context.ts';
import { Unverifiable } from '../../errors.ts';
import { combine, type Evidence, errored, type Observation, skipped } from '../../verdict/evidence.ts';
import type { Seat } from './panel.ts';

/** A judge that fails gives BLOCKED, unless the policy goes on without it. Either way the report says so. */
export function afterFailure({ frozen }: Context, id: string, error: unknown): Evidence {
  if (!(error instanceof Unverifiable) || error.rule !== 'judge-failed') throw error;
  if (frozen.policy.models.onFailure === 'block') return errored(id, error);
  const message = `A model failed, and the policy lets the built-in judges decide without it: ${error.message}`;
  const advice: Observation = {
    rule: error.rule,
    key: id,
    effect: 'advice',
    severity: 'medium',
    message,
    output: error.output,
  };
  return { ...skipped(id, error.message), observations: [advice] };
}

// The models' code loads only when there is a model, which keeps every other run's start short.

/** A seat's findings, tried but not yet cross-examined. */
export async function reviewBy(context: Context, seat: Seat): Promise<Evidence> {
  const { review } = await import('./review.ts');
  return review(context, seat).catch((error: unknown) => afterFailure(context, `${seat.record.seat}-model`, error));
}

/** With no seat, the evidence stays as it is. */
export async function examinedBy(context: Context, seat: Seat | undefined, evidence: Evidence): Promise<Evidence> {
  if (!seat) return evidence;
  const { crossExamine } = await import('./cross-examine.ts');
  return crossExamine(context, seat, evidence).catch((error: unknown) =>
    combine([evidence, afterFailure(context, 'cross-examination', error)]),
  );
}
