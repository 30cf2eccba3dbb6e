import { Unverifiable } from '../errors.ts';
import type { Assignment } from '../github/subject.ts';
import { openPanel } from '../judges/model/panel.ts';
import { assemble } from '../report/assemble.ts';
import type { Report } from '../report/schema.ts';
import { attribute } from '../verdict/arm.ts';
import { decide } from '../verdict/decisions.ts';
import { errored } from '../verdict/evidence.ts';

const REMEDY = 'Choose Re-run on the check. If it repeats, ask whoever operates the App: its log has the details.';

/** The BLOCKED report of a run whose process gave none. An admin can override it like any other. */
export function unfinishedReport(head: string, { change, options }: Assignment, cause: string): Promise<Report> {
  const title = change.title ?? '';
  const frozen = { base: '', head, tip: '', digest: '', title, contract: '', policy: 'defaults' } as const;
  const solo = [attribute(errored('run', new Unverifiable('run-unfinished', cause, REMEDY)), 'gate')];
  const arms = { solo, soloWallMs: 0, pair: { reasons: [], skippedBecause: 'the run did not finish' } };
  const report = assemble({ frozen, files: [] }, options.mode ?? 'gated', arms, openPanel({}));
  const decisions = { dismissals: [], override: options.decisions?.override, isApproved: async () => false };
  return decide(report, decisions, { trial: false, requireApproval: false });
}
