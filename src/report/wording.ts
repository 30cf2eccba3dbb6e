import { clip } from './plain-text.ts';
import type { Check, Claim, Finding, Judge, Report, Verdict, Witness } from './schema.ts';

const MEANINGS: Record<Verdict, string> = {
  PASS: 'no fault found',
  PASS_WITH_ISSUES: 'advice only',
  NEEDS_WORK: 'a fault was reproduced',
  BLOCKED: 'could not verify',
};

const POLICIES: Record<Report['frozen']['policy'], string> = {
  defaults: 'the defaults, since the base branch has no policy file',
  base: "the base branch's",
  repaired: "the defaults, since the change only repairs the base branch's broken file",
};

const ENGINE_LENGTH = 120;

export const CLAUSES_TITLE = 'The contract, as the primary model read it';

export const CLAIMS_TITLE = "The author's claims";

export const BLOCKED_MEANING = 'Pair Verify could not finish checking this commit. That is no judgement of the code.';

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function headline(verdict: Verdict): string {
  return `${verdict}: ${MEANINGS[verdict]}`;
}

export function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

export function shortId(commit: string): string {
  return commit.slice(0, 12);
}

/** "2 of 14 checks failed, 1 skipped". What was skipped or could not run is never counted as passed. */
export function tally(checks: Check[]): string {
  const count = (status: Check['status']): number => checks.filter((check) => check.status === status).length;
  return [
    `${count('failed')} of ${counted(checks.length, 'check')} failed`,
    ...(count('errored') > 0 ? [`${count('errored')} could not run`] : []),
    ...(count('skipped') > 0 ? [`${count('skipped')} skipped`] : []),
  ].join(', ');
}

/** Contradicted claims first, so that a shortened list keeps them. */
export function claimsInOrder(claims: Claim[]): Claim[] {
  return ['contradicted', 'unchecked', 'verified'].flatMap((status) => claims.filter((one) => one.status === status));
}

export function statusWord(status: Check['status']): string {
  return status === 'errored' ? 'could not run' : status;
}

/** Findings that fail the check, whether as a fault or as a reason why nothing could be said. */
export function decides(finding: Finding): boolean {
  return finding.binding || finding.unverified;
}

/** Findings that neither fail the check nor were dismissed. */
export function advises(finding: Finding): boolean {
  return !decides(finding) && !finding.dismissed;
}

export function dismissal({ by, reason }: NonNullable<Finding['dismissed']>): string {
  return `${by} dismissed it: ${reason}`;
}

/** `mark` formats the command. */
export function howToDismiss(id: string, mark: (command: string) => string): string {
  return `If a finding is wrong, a maintainer can comment ${mark(`/verify dismiss ${id} REASON`)}.`;
}

/** Why the check passes although the verdict does not, if that is so. */
export function waiver({ conclusion: { override, trial } }: Report): { label: string; text: string } | undefined {
  if (override) {
    const text = `${clip(override.by, 100)} passed this commit unverified: ${clip(override.reason, 300)}`;
    return { label: 'Overridden', text };
  }
  return trial
    ? { label: 'Trial', text: 'The check passes whatever it finds. Outside a trial it would fail.' }
    : undefined;
}

export function placeOf({ path, line }: Finding): string {
  return path && line ? `${path}:${line}` : path;
}

/** Who reported the fault: "pair", or "primary and pair". */
export function sourcesOf({ source, sources }: Finding): string {
  return [...new Set([source, ...sources])].join(' and ');
}

/** The input and both results, one under the other. Empty for a witness that is only a test. */
export function comparison(witness: Witness | undefined, length: number): string {
  const rows = (['input', 'base', 'head'] as const).flatMap((label) => {
    const value = witness?.[label];
    return value === undefined ? [] : `${label.padEnd(7)}${clip(value, length).replaceAll('\n', '\n       ')}`;
  });
  return rows.join('\n');
}

/** A remedy's first line is a sentence. The rest is a command or policy to paste. */
export function splitRemedy(remedy = ''): { sentence: string; paste: string } {
  const [sentence = '', ...paste] = remedy.split('\n');
  return { sentence, paste: paste.join('\n') };
}

export function replayCall(reportFile: string, finding: Finding, head: string): string {
  return `pair-verify replay ${reportFile} ${finding.id} --ref ${shortId(head)}`;
}

function liftWord({ lifted, external, recallOnly }: Report['lift']): string {
  if (lifted) return external ? 'yes (external)' : 'yes (internal)';
  return recallOnly ? 'no (recall only)' : 'no';
}

/** Solo, pair, lift and wall ratio. */
export function measures({ solo, pair, lift, wallRatio, arms }: Report): string {
  const pairResult = pair.ran
    ? `${pair.verdict} in ${seconds(pair.wallMs ?? 0)}`
    : `did not run (${pair.skippedBecause})`;
  return [
    `Solo: ${solo.verdict} in ${seconds(solo.wallMs)}`,
    `Pair: ${pairResult}`,
    `Lift: ${liftWord(lift)}`,
    `Wall ratio: ${wallRatio === null ? 'none' : `${wallRatio.toFixed(2)} (${arms} arms)`}`,
  ].join(' · ');
}

/** No dollar sign: two of them start a formula on GitHub. */
function cost(dollars: number | null): string {
  if (dollars === null) return 'cost unknown';
  return dollars > 0 && dollars < 0.01 ? 'under 0.01 USD' : `${dollars.toFixed(2)} USD`;
}

function effortOf({ inputTokens, cachedTokens, outputTokens, costUsd, wallMs, dropped }: Judge): string[] {
  const [input, cached, output] = [inputTokens, cachedTokens, outputTokens].map((n) => n.toLocaleString('en-US'));
  return [
    `${input} tokens in${cachedTokens > 0 ? ` (${cached} cached)` : ''}, ${output} out`,
    cost(costUsd),
    seconds(wallMs),
    ...(dropped > 0 ? [`${counted(dropped, 'finding')} dropped for a false quote`] : []),
  ];
}

/** One line for each model. `mark` formats an engine's name. */
export function judgeLines({ judges, sameModel }: Report, mark: (engine: string) => string): string[] {
  const lines = judges.map((judge) => {
    const name = `${judge.seat === 'primary' ? 'Primary' : 'Pair'} model: ${mark(clip(judge.engine, ENGINE_LENGTH))}`;
    return [name, ...(judge.calls > 0 ? effortOf(judge) : ['not asked'])].join(' · ');
  });
  return sameModel ? [...lines, 'Both seats have the same model, so they may miss the same faults.'] : lines;
}

/** Which commit was checked, against what, and by which policy. `mark` formats a commit id. */
export function provenance({ frozen, files, reused }: Report, mark: (commit: string) => string): string {
  if (!frozen.base) return `${frozen.head ? `Commit ${mark(frozen.head)}` : 'The change'} could not be read.`;
  const [head, base, tip] = [frozen.head, frozen.base, frozen.tip].map((commit) => mark(shortId(commit)));
  return [
    `Commit ${head} against ${base}, ${counted(files.length, 'changed file')}.`,
    `Policy: ${POLICIES[frozen.policy]} at ${tip}.`,
    ...(reused ? ['The result and its timings come from an earlier run on the same input.'] : []),
  ].join(' ');
}
