import type { Stage } from '../context.ts';
import { commandsGate } from './commands/gate.ts';
import { protectGate } from './protect.ts';
import { requireGate } from './require.ts';
import { unfetchedGate } from './unfetched.ts';

/** They all start at once, and are reported in this order. */
export const GATES: Record<string, Stage> = {
  commands: commandsGate,
  protect: protectGate,
  require: requireGate,
  unfetched: unfetchedGate,
};
