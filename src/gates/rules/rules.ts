import type { Stage } from '../../context.ts';
import { dependenciesGate } from './dependencies.ts';
import { forbidGate } from './forbid.ts';
import { mustPassGate } from './must-pass.ts';
import { protectGate } from './protect.ts';
import { requireGate } from './require.ts';
import { secretsGate } from './secrets.ts';

/** The maintainer's rules. They bind whatever the base did, and one that the policy does not use adds no check. */
export const RULES: Record<string, Stage> = {
  protect: protectGate,
  require: requireGate,
  forbid: forbidGate,
  dependencies: dependenciesGate,
  secrets: secretsGate,
  'must-pass': mustPassGate,
};
