import type { Context } from '../../context.ts';
import { type Evidence, skipped } from '../../verdict/evidence.ts';

/** Holds the description and the report file to their word. With neither, nothing is even loaded. */
export async function claimsGate(context: Context): Promise<Evidence> {
  const { description, report } = context.frozen.contract;
  if (!description && !report) return skipped('claims', 'there is no description or report');
  const { audit } = await import('./audit.ts');
  return audit(context);
}
