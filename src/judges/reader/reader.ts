import type { Context } from '../../context.ts';
import { type Evidence, skipped } from '../../verdict/evidence.ts';

export async function reader(_context: Context): Promise<Evidence> {
  return skipped('reader', 'not built yet');
}
