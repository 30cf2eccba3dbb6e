import type { Unverifiable } from '../errors.ts';
import type { Check, Claim, Clause, Disclosure, Finding } from '../report/schema.ts';

/** A finding as a gate or judge states it. The pipeline adds its id and source. */
export interface Observation
  extends Partial<Pick<Finding, 'severity' | 'path' | 'remedy' | 'output' | 'witness' | 'fix' | 'id'>> {
  rule: string;
  /** Tells it from others of its rule in its file: a test or function name, never a line number. */
  key: string;
  /** `binding` needs a reproduced fault. `unverified` means that we could not check, and needs a remedy. */
  effect: 'binding' | 'advice' | 'unverified';
  line?: number;
  /** One sentence of plain text that names the test, function, command or file. */
  message: string;
}

/** What one gate or judge returns. */
export interface Evidence {
  checks: Omit<Check, 'source'>[];
  observations: Observation[];
  disclosures?: Disclosure[];
  /** The ids of earlier findings whose witnesses now hold. */
  resolved?: string[];
  claims?: Claim[];
  clauses?: Clause[];
  /** What was left unexamined. */
  notes?: string[];
}

export function combine(parts: Evidence[]): Required<Evidence> {
  return {
    checks: parts.flatMap((part) => part.checks),
    observations: parts.flatMap((part) => part.observations),
    disclosures: parts.flatMap((part) => part.disclosures ?? []),
    resolved: parts.flatMap((part) => part.resolved ?? []),
    claims: parts.flatMap((part) => part.claims ?? []),
    clauses: parts.flatMap((part) => part.clauses ?? []),
    notes: parts.flatMap((part) => part.notes ?? []),
  };
}

/** A check that failed if any of its observations binds, and errored if it could not look. */
export function checked(id: string, observations: Observation[], passedBecause: string): Evidence {
  const unverified = observations.find(({ effect }) => effect === 'unverified');
  const worst = unverified ?? observations.find(({ effect }) => effect === 'binding');
  const status = unverified ? 'errored' : worst ? 'failed' : 'passed';
  return { checks: [{ id, status, reason: worst?.message ?? passedBecause }], observations };
}

export function skipped(id: string, reason: string): Evidence {
  return { checks: [{ id, status: 'skipped', reason }], observations: [] };
}

export function errored(id: string, { rule, message, remedy, output }: Unverifiable): Evidence {
  const observation = { rule, key: message, message: `Could not verify: ${message}`, remedy, output };
  return checked(id, [{ ...observation, effect: 'unverified' }], '');
}
