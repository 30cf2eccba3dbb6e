import { Unverifiable } from '../errors.ts';
import type { Assignment } from '../github/subject.ts';
import { cutShort, unfrozen } from '../report/cut-short.ts';
import type { Report } from '../report/schema.ts';
import { decide } from '../verdict/decisions.ts';
import { errored } from '../verdict/evidence.ts';

const REMEDY = 'Choose Re-run on the check. If it repeats, ask whoever operates the App: its log has the details.';

/** The BLOCKED report of a run whose process gave none. An admin can override it like any other. */
export function unfinishedReport(head: string, { change, options }: Assignment, cause: string): Promise<Report> {
  const evidence = errored('run', new Unverifiable('run-unfinished', cause, REMEDY));
  const report = cutShort(
    unfrozen({ ...change, head }),
    options.mode ?? 'gated',
    [evidence],
    0,
    'the run did not finish',
  );
  const decisions = { dismissals: [], override: options.decisions?.override, isApproved: async () => false };
  return decide(report, decisions, { trial: false, requireApproval: false });
}
