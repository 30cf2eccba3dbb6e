import type { Context } from '../../context.ts';
import { afterFailure, examinedBy } from '../../judges/model/judge.ts';
import type { Seat } from '../../judges/model/panel.ts';
import { checked, combine, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';

/** The criterion stands in for the contract, so it binds as any promise does: by a witness that survives cross-examination. */
async function judgeCriterion(outer: Context, seat: Seat, name: string, criterion: string): Promise<Evidence> {
  const id = `check:${name}`;
  const contract = { title: `The maintainers require: ${name}`, description: criterion, issues: [], specs: [] };
  const context = { ...outer, frozen: { ...outer.frozen, contract } };
  const { review } = await import('../../judges/model/review.ts');
  const { observations, clauses = [] } = await review(context, seat, 'primary');
  const breaches = observations
    .filter(({ rule }) => rule === 'model-broken-promise')
    .map(
      (found): Observation => ({
        ...found,
        rule: 'criterion-unmet',
        key: `${name} ${found.key}`,
        message: `The check "${name}": ${found.message}`,
      }),
    );
  const examined = await examinedBy(context, seat, { checks: [], observations: breaches });
  const isMet = clauses.length > 0 && clauses.every(({ status }) => status === 'met');
  if (isMet || examined.observations.some(({ effect }) => effect !== 'advice')) {
    return checked(id, examined.observations, `${seat.engine.name} found it met: ${clauses[0]?.evidence}`);
  }
  const message = `${seat.engine.name} could not confirm the check "${name}", and reproduced no breach of it.`;
  const doubt: Observation = { rule: 'criterion-unmet', key: name, effect: 'advice', severity: 'medium', message };
  return { ...skipped(id, message), observations: examined.observations.length > 0 ? examined.observations : [doubt] };
}

/** The named checks that are written in plain words. */
export async function criteriaGate(context: Context): Promise<Evidence> {
  const { model, frozen } = context;
  const parts = frozen.checks.flatMap(({ name, criterion }) => {
    if (criterion === undefined) return [];
    if (!model) return skipped(`check:${name}`, 'a criterion needs a model judge, and this run has none');
    return judgeCriterion(context, model, name, criterion).catch((error: unknown) =>
      afterFailure(context, `check:${name}`, error),
    );
  });
  return combine(await Promise.all(parts));
}
