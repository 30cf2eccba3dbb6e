import type { Context } from '../../context.ts';
import { type Evidence, skipped } from '../../verdict/evidence.ts';

export async function prober(_context: Context): Promise<Evidence> {
  return skipped('prober', 'not built yet');
}
