import type { Context } from '../context.ts';
import { matcher } from '../policy/paths.ts';
import { checked, combine, type Evidence, type Observation } from '../verdict/evidence.ts';

export async function requireGate({ frozen: { repo, head, policy } }: Context): Promise<Evidence> {
  if (policy.require.length === 0) return combine([]);
  const paths = [...(await repo.list(head)).keys()];
  const observations = policy.require
    .filter((pattern) => !paths.some(matcher([pattern])))
    .map(
      (pattern): Observation => ({
        rule: 'required-file',
        key: pattern,
        effect: 'binding',
        message: `${pattern} is required by the policy, and the head has no such file.`,
      }),
    );
  return checked('require', observations, 'every required file exists');
}
