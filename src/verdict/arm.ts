import type { Report, Source } from '../report/schema.ts';
import type { Evidence } from './evidence.ts';
import { toFinding } from './merge.ts';

/** One stage's part of the report. */
export type Part = Pick<Report, 'checks' | 'findings' | 'disclosures' | 'notes'>;

export type PairArm = { reasons: string[] } & ({ skippedBecause: string } | { parts: Part[]; wallMs: number });

export function attribute({ checks, observations, disclosures = [], notes = [] }: Evidence, source: Source): Part {
  return {
    checks: checks.map((check) => ({ ...check, source })),
    findings: observations.map((observation) => toFinding(observation, source)),
    disclosures,
    notes,
  };
}
