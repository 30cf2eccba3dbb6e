import type { Stage } from '../context.ts';
import { criteriaGate } from './checks/criteria.ts';
import { checksGate } from './checks/gate.ts';
import { claimsGate } from './claims/gate.ts';
import { commandsGate } from './commands/gate.ts';
import { integrityGate } from './integrity/gate.ts';
import { knownWitnessesGate } from './known-witnesses.ts';
import { RULES } from './rules/rules.ts';
import { unfetchedGate } from './unfetched.ts';

/** They all start at once, and are reported in this order. */
export const GATES: Record<string, Stage> = {
  witnesses: knownWitnessesGate,
  commands: commandsGate,
  integrity: integrityGate,
  claims: claimsGate,
  ...RULES,
  checks: checksGate,
  criteria: criteriaGate,
  unfetched: unfetchedGate,
};
