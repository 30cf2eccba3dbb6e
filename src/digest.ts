import { createHash } from 'node:crypto';

/** The SHA-256 of a value's JSON. Key order counts, so build the value the same way each time. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
