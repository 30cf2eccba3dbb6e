import type { Stage } from '../context.ts';
import { checksGate } from './checks/gate.ts';
import { claimsGate } from './claims/gate.ts';
import { commandsGate } from './commands/gate.ts';
import { integrityGate } from './integrity/gate.ts';
import { protectGate } from './protect.ts';
import { requireGate } from './require.ts';
import { rulesGate } from './rules/gate.ts';
import { unfetchedGate } from './unfetched.ts';

/** They all start at once, and are reported in this order. */
export const GATES: Record<string, Stage> = {
  commands: commandsGate,
  integrity: integrityGate,
  claims: claimsGate,
  protect: protectGate,
  require: requireGate,
  rules: rulesGate,
  checks: checksGate,
  unfetched: unfetchedGate,
};
