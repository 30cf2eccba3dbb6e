import type { Context } from '../../context.ts';
import { type Evidence, skipped } from '../../verdict/evidence.ts';

export async function commandsGate(_context: Context): Promise<Evidence> {
  return skipped('commands', 'not built yet');
}
