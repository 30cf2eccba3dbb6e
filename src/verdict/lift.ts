import type { Judge, Report, Verdict } from '../report/schema.ts';
import { passes } from './merge.ts';

/** The pair found what binds and solo had let the change through. BLOCKED on either side is never lift. */
export function lifts(solo: Verdict, pair: Verdict | null): boolean {
  return pair === 'NEEDS_WORK' && passes(solo);
}

export function wallRatio(solo: Report['solo'], pair: Report['pair']): number | null {
  return pair.wallMs === null ? null : Math.round((pair.wallMs / Math.max(solo.wallMs, 1)) * 100) / 100;
}

/** Lift and wall ratio as read off one run. */
export function measure({
  solo,
  pair,
  findings,
}: Pick<Report, 'solo' | 'pair' | 'findings'>): Pick<Report, 'lift' | 'wallRatio' | 'arms'> {
  const internal = lifts(solo.verdict, pair.verdict);
  const added = findings.some(({ sources, unverified }) => !unverified && sources.every((source) => source === 'pair'));
  const recallOnly = added && pair.verdict === 'PASS_WITH_ISSUES';
  return {
    lift: { lifted: internal, internal, external: null, recallOnly },
    wallRatio: wallRatio(solo, pair),
    arms: 'shared',
  };
}

/** Both runs were paid for. */
function addUsage(judge: Judge, more: Judge | undefined): Judge {
  if (!more) return judge;
  const counts = ['calls', 'inputTokens', 'cachedTokens', 'outputTokens', 'wallMs', 'dropped'] as const;
  const costUsd = judge.costUsd === null || more.costUsd === null ? null : judge.costUsd + more.costUsd;
  return { ...judge, ...Object.fromEntries(counts.map((name) => [name, judge[name] + more[name]])), costUsd };
}

/** The gated run's report, measured against a separate solo run. */
export function compareRuns(soloRun: Report, gatedRun: Report): Report {
  const external = lifts(soloRun.solo.verdict, gatedRun.pair.verdict);
  return {
    ...gatedRun,
    mode: 'compare',
    solo: soloRun.solo,
    judges: gatedRun.judges.map((judge, n) => addUsage(judge, soloRun.judges[n])),
    lift: { ...gatedRun.lift, external, lifted: external || gatedRun.lift.internal },
    wallRatio: wallRatio(soloRun.solo, gatedRun.pair),
    arms: 'separate',
  };
}
