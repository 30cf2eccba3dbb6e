import type { Report, Source } from '../report/schema.ts';
import type { Evidence } from './evidence.ts';
import { toFinding } from './merge.ts';

/** One stage's part of the report. */
export type Part = Pick<Report, 'checks' | 'findings' | 'disclosures' | 'resolved' | 'claims' | 'clauses' | 'notes'>;

export interface PairWork {
  parts: Part[];
  /** The primary model's part as the pair's model ruled on it. It stands in for that part in the final verdict. */
  secondLook?: Part;
  wallMs: number;
}

export type PairArm = { reasons: string[] } & ({ skippedBecause: string } | PairWork);

export interface Arms {
  solo: Part[];
  soloWallMs: number;
  pair: PairArm;
}

export function attribute(
  { checks, observations, disclosures = [], resolved = [], claims = [], clauses = [], notes = [] }: Evidence,
  source: Source,
): Part {
  return {
    checks: checks.map((check) => ({ ...check, source })),
    findings: observations.map((observation) => toFinding(observation, source)),
    disclosures,
    resolved,
    claims,
    clauses,
    notes,
  };
}
