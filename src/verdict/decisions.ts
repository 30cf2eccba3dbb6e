import type { Finding, Report } from '../report/schema.ts';
import { measure } from './lift.ts';
import { mergeFindings, passes, toFinding, verdictOf } from './merge.ts';

/** A person's decision. The caller has checked that they may make it. */
export interface Decision {
  by: string;
  reason: string;
}

/** What maintainers have said about a change. They are applied to a finished report, so none makes anything run again. */
export interface Decisions {
  dismissals: (Decision & { id: string })[];
  /** Passes this commit if it is BLOCKED and has no binding finding. */
  override?: Decision;
  /** A writer other than the author has approved what the author excuses. Asked only where the policy needs it. */
  isApproved(): Promise<boolean>;
  /** The operator's trial setting. The policy has one too. */
  trial?: boolean;
}

/** Rule 9: a declared break, a retired test or a changed expectation. */
function hasExcuses({ disclosures }: Report): boolean {
  return disclosures.some(({ kind }) => kind !== 'rules-edited');
}

const APPROVAL_RULE = 'approval-needed';

function approvalNeeded(): Finding {
  const message =
    'The change declares a break, retires a test or changes an expectation, and the policy has another writer approve that.';
  const remedy = 'Ask a writer other than the author for an approving review of this commit.';
  return toFinding({ rule: APPROVAL_RULE, key: '', effect: 'binding', message, remedy }, 'gate');
}

/** What could not be verified is no fault to dismiss, and an approval is given by a review. */
export function isDismissible({ unverified, rule }: Pick<Finding, 'unverified' | 'rule'>): boolean {
  return !unverified && rule !== APPROVAL_RULE;
}

function withFindings(report: Report, given: Finding[]): Report {
  const findings = mergeFindings(given);
  const verdict = verdictOf(findings);
  // A dismissal can only make the solo arm milder, and a missing approval holds it as it holds the pair.
  const soloNow = verdictOf(findings.filter(({ sources }) => sources.some((source) => source !== 'pair')));
  const isHeld = findings.some(({ rule }) => rule === APPROVAL_RULE);
  const solo = { ...report.solo, verdict: passes(report.solo.verdict) && !isHeld ? report.solo.verdict : soloNow };
  const pair = { ...report.pair, verdict: report.pair.ran ? verdict : null };
  const { lift } = measure({ solo, pair, findings });
  const external = report.lift.external && lift.lifted;
  return { ...report, verdict, findings, solo, pair, lift: { ...lift, external } };
}

function conclusionOf(
  { verdict, findings }: Report,
  override: Decision | undefined,
  trial: boolean,
): Report['conclusion'] {
  if (passes(verdict)) return { passes: true };
  if (override && !findings.some(({ binding }) => binding)) return { passes: true, override };
  return trial ? { passes: true, trial } : { passes: false };
}

export async function decide(
  report: Report,
  decisions: Decisions,
  policy: { trial: boolean; requireApproval: boolean },
): Promise<Report> {
  const dismissals = new Map(decisions.dismissals.map(({ id, by, reason }) => [id, { by, reason }]));
  const findings = report.findings.map((finding) => {
    const dismissed = isDismissible(finding) ? dismissals.get(finding.id) : undefined;
    return dismissed ? { ...finding, binding: false, dismissed } : finding;
  });
  const lacksApproval = policy.requireApproval && hasExcuses(report) && !(await decisions.isApproved());
  const isChanged = lacksApproval || findings.some(({ dismissed }) => dismissed);
  const decided = isChanged
    ? withFindings(report, [...findings, ...(lacksApproval ? [approvalNeeded()] : [])])
    : report;
  return {
    ...decided,
    conclusion: conclusionOf(decided, decisions.override, policy.trial || decisions.trial === true),
  };
}
