import type { Context } from '../../context.ts';
import { matcher } from '../../policy/paths.ts';
import { checked, combine, type Evidence, type Observation } from '../../verdict/evidence.ts';

export async function protectGate({ frozen: { files, policy } }: Context): Promise<Evidence> {
  if (policy.protect.length === 0) return combine([]);
  const isProtected = matcher(policy.protect);
  const observations = files.flatMap(({ path, basePath, status }) =>
    [...new Set([basePath, path])].filter(isProtected).map(
      (name): Observation => ({
        rule: 'protected-path',
        key: '',
        effect: 'binding',
        path: name,
        message: `${name} is protected by the policy, and was ${status}.`,
        remedy: 'Undo the change to this path, or have a maintainer change the policy first.',
      }),
    ),
  );
  return checked('protect', observations, 'no protected path changed');
}
