import { contractDigest } from '../freeze/contract.ts';
import { type ChangedFile, countLines } from '../freeze/diff.ts';
import type { Frozen } from '../freeze/freeze.ts';
import { hasOneModel, type Panel } from '../judges/model/panel.ts';
import { product } from '../product.ts';
import type { Arms, Part } from '../verdict/arm.ts';
import { measure } from '../verdict/lift.ts';
import { mergeFindings, passes, verdictOf } from '../verdict/merge.ts';
import type { Mode, Report } from './schema.ts';

export type Subject = Pick<Report, 'frozen' | 'files'>;

/** GitHub shows this many lines around a change, and joins hunks whose lines touch. */
const CONTEXT_LINES = 3;

function diffLinesOf({ status, kind, hunks }: ChangedFile): { from: number; to: number }[] {
  const ranges: { from: number; to: number }[] = [];
  if (status === 'deleted' || kind !== 'text') return ranges;
  for (const { headStart, added } of hunks) {
    const from = Math.max(1, headStart - CONTEXT_LINES);
    const to = headStart + added.length - 1 + CONTEXT_LINES;
    const last = ranges.at(-1);
    if (last && from <= last.to + 1) last.to = to;
    else ranges.push({ from, to });
  }
  return ranges;
}

export function fileOf(file: ChangedFile): Report['files'][number] {
  const [added, removed] = [countLines(file, 'added'), countLines(file, 'removed')];
  return { path: file.path, status: file.status, added, removed, diffLines: diffLinesOf(file) };
}

export function subjectOf({ base, head, tip, digest, contract, policySource, files }: Frozen): Subject {
  return {
    frozen: {
      base,
      head,
      tip,
      digest,
      title: contract.title,
      contract: contractDigest(contract),
      policy: policySource,
    },
    files: files.map(fileOf),
  };
}

export function assemble(subject: Subject, mode: Mode, arms: Arms, panel: Panel, { bindAgreed = false } = {}): Report {
  const { solo: soloParts, soloWallMs, pair: arm } = arms;
  const ran = 'parts' in arm;
  const isPrimaryModel = ({ checks }: Part): boolean => checks[0]?.id === 'primary-model';
  const parts = ran
    ? [...soloParts.map((part) => (isPrimaryModel(part) && arm.secondLook) || part), ...arm.parts]
    : soloParts;
  const findings = mergeFindings(
    parts.flatMap((part) => part.findings),
    { bindAgreed },
  );
  const verdict = verdictOf(findings);
  const solo = { verdict: verdictOf(soloParts.flatMap((part) => part.findings)), wallMs: soloWallMs };
  const pair = ran
    ? { ran, reasons: arm.reasons, skippedBecause: null, verdict, wallMs: arm.wallMs }
    : { ran, reasons: arm.reasons, skippedBecause: arm.skippedBecause, verdict: null, wallMs: null };
  return {
    schemaVersion: 1,
    productVersion: product().version,
    verdict,
    conclusion: { passes: passes(verdict) },
    mode,
    ...subject,
    disclosures: parts.flatMap((part) => part.disclosures),
    checks: parts.flatMap((part) => part.checks),
    findings,
    notes: [...new Set([...panel.absent, ...parts.flatMap((part) => part.notes)])],
    judges: [panel.primary, panel.pair].flatMap((seat) => seat?.record ?? []),
    sameModel: hasOneModel(panel),
    resolved: parts.flatMap((part) => part.resolved).filter((id) => !findings.some((finding) => finding.id === id)),
    claims: parts.flatMap((part) => part.claims),
    clauses: parts.flatMap((part) => part.clauses),
    solo,
    pair,
    ...measure({ solo, pair, findings }),
    reused: false,
  };
}
