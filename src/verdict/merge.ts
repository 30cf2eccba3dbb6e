import { digestOf } from '../digest.ts';
import { type Finding, type Source, VERDICTS, type Verdict } from '../report/schema.ts';
import type { Observation } from './evidence.ts';
import { groupByFault, isAgreed } from './same-fault.ts';

const SEVERITIES = ['high', 'medium', 'low'];

export function toFinding({ key, effect, ...observation }: Observation, source: Source): Finding {
  const path = observation.path ?? '';
  return {
    id: digestOf([observation.rule, path, key]).slice(0, 8),
    ...observation,
    source,
    sources: [source],
    severity: observation.severity ?? (effect === 'advice' ? 'low' : 'high'),
    binding: effect === 'binding',
    unverified: effect === 'unverified',
    path,
    line: observation.line ?? null,
  };
}

function verdictFor(finding: Finding): Verdict {
  if (finding.unverified) return 'BLOCKED';
  return finding.binding ? 'NEEDS_WORK' : 'PASS_WITH_ISSUES';
}

function weight(finding: Finding): number {
  return VERDICTS.indexOf(verdictFor(finding)) * SEVERITIES.length - SEVERITIES.indexOf(finding.severity);
}

/** The worst of all findings. There is no vote. */
export function verdictOf(findings: Finding[]): Verdict {
  const present = new Set(findings.map(verdictFor));
  return VERDICTS.findLast((verdict) => present.has(verdict)) ?? 'PASS';
}

function byWeight(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => weight(b) - weight(a) || Number(Boolean(b.witness)) - Number(Boolean(a.witness)));
}

/** Most important first, in their given order among equals. Of the findings about one fault, the worst stands for all. */
export function mergeFindings(findings: Finding[], { bindAgreed = false } = {}): Finding[] {
  const merged = groupByFault(byWeight(findings)).map((group) => {
    const worst = { ...(group[0] as Finding), sources: [...new Set(group.flatMap(({ sources }) => sources))] };
    if (worst.binding || !bindAgreed || !isAgreed(group)) return worst;
    return { ...worst, binding: true, message: `${worst.message} Both models found it, so the policy binds it.` };
  });
  return byWeight(merged);
}

export function passes(verdict: Verdict): boolean {
  return verdict === 'PASS' || verdict === 'PASS_WITH_ISSUES';
}
