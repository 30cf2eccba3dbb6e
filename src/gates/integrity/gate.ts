import type { Context } from '../../context.ts';
import { combine, type Evidence } from '../../verdict/evidence.ts';

export async function integrityGate(_context: Context): Promise<Evidence> {
  return combine([]);
}
