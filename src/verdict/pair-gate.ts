import { type ChangedFile, countLines } from '../freeze/diff.ts';
import { isDocs, isLockFile, isTest } from '../freeze/file-kinds.ts';
import { matcher } from '../policy/paths.ts';
import type { Policy } from '../policy/schema.ts';
import type { Finding, Mode } from '../report/schema.ts';

export interface PairDecision {
  reasons: string[];
  /** Null when the pair starts. */
  skippedBecause: string | null;
}

function codeFiles(files: ChangedFile[]): ChangedFile[] {
  return files.filter((file) => !isDocs(file.path) || !isDocs(file.basePath));
}

/** What makes a change risky before anything has run. */
export function risksOf(files: ChangedFile[], { pair }: Policy): string[] {
  const code = codeFiles(files);
  const source = code.filter(({ path }) => !isTest(path) && !isLockFile(path));
  const isSensitive = matcher(pair.sensitive);
  const sensitive = source.find((file) => isSensitive(file.path) || isSensitive(file.basePath));
  const lines = source.reduce((sum, file) => sum + countLines(file, 'added') + countLines(file, 'removed'), 0);
  return [
    ...(sensitive ? [`a sensitive path changed: ${sensitive.path}`] : []),
    ...(lines >= pair.large ? [`the change is large: ${lines} lines of code`] : []),
    ...(pair.always && code.length > 0 ? ['the policy always asks for the pair'] : []),
  ];
}

/** Decided at the freeze, so that the pair can work beside the solo arm. */
export function openPairGate(mode: Mode, files: ChangedFile[], policy: Policy): PairDecision {
  if (mode === 'solo') return { reasons: [], skippedBecause: 'the mode is solo' };
  const changed = codeFiles(files).length > 0;
  const reasons = [
    ...(mode === 'pair' ? ['the mode is pair'] : []),
    ...(changed ? ['code changed'] : []),
    ...risksOf(files, policy),
  ];
  if (reasons.length > 0) return { reasons, skippedBecause: null };
  return { reasons, skippedBecause: files.length > 0 ? 'only docs changed' : 'nothing changed' };
}

/** Why a gated pair is called off: the check is already red, whatever it would find. */
export function cancellation(mode: Mode, gateFindings: Finding[]): string | undefined {
  if (mode === 'pair') return undefined;
  if (gateFindings.some((finding) => finding.unverified)) return 'a gate could not verify the change';
  return gateFindings.some((finding) => finding.binding) ? 'a gate already binds' : undefined;
}

/** Advice that says nothing about the change itself. */
const NO_WARNING = ['old-failure', 'flaky', 'command-unusable'];

/** The reasons for a pair model that a gate's or the primary's findings give. */
export function warningsIn(findings: Finding[]): string[] {
  const warnings = findings.filter(({ rule, unverified }) => !unverified && !NO_WARNING.includes(rule));
  return warnings.map(({ source, rule }) => `${source === 'gate' ? 'a gate' : 'the primary'} warns: ${rule}`);
}
