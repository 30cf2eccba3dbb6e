import { messageOf, Unverifiable } from './errors.ts';
import type { Source } from './report/schema.ts';
import { attribute, type Part } from './verdict/arm.ts';
import { type Evidence, errored } from './verdict/evidence.ts';

/** Whatever goes wrong in a stage makes the verdict BLOCKED. It is never green, and never the author's fault. */
export function failureOf(id: string, error: unknown): Evidence {
  if (error instanceof Unverifiable) return errored(id, error);
  const remedy = 'Run again. If it repeats, it is a fault in Pair Verify: please report it with this output.';
  const stack = error instanceof Error ? error.stack : undefined;
  return errored(id, new Unverifiable('internal-error', `${id} failed: ${messageOf(error)}`, remedy, stack));
}

/** A stage's part of the report. It never rejects. */
export async function settle(id: string, source: Source, stage: Promise<Evidence>): Promise<Part> {
  return attribute(await stage.catch((error: unknown) => failureOf(id, error)), source);
}
