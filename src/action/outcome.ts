import path from 'node:path';
import * as core from '@actions/core';
import { messageOf, WrongCall } from '../errors.ts';
import { statusOf } from '../github/client.ts';
import type { PostFailure } from '../github/publish.ts';
import { renderAnnotations } from '../report/annotations.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { prose } from '../report/markdown-text.ts';
import { oneLine, printable } from '../report/plain-text.ts';
import type { Report } from '../report/schema.ts';
import { headline, tally } from '../report/wording.ts';
import { passes } from '../verdict/merge.ts';
import { say, writeStepSummary } from './log.ts';
import { JSON_REPORT, SARIF_REPORT } from './report-files.ts';

const STEP_SUMMARY_LIMIT = 2 ** 20;
/** The runner shows ten of each level, and one error is the verdict. */
const WORKFLOW_ANNOTATIONS = 9;

/** Sets the job's result, outputs and summary. `dir` holds the report's files. */
export async function conclude(report: Report, dir: string): Promise<void> {
  core.setOutput('verdict', report.verdict);
  core.setOutput('lift', report.lift.lifted);
  core.setOutput('wall-ratio', report.wallRatio);
  core.setOutput('report', path.join(dir, JSON_REPORT));
  core.setOutput('sarif', path.join(dir, SARIF_REPORT));
  await writeStepSummary(renderMarkdown(report, STEP_SUMMARY_LIMIT));
  if (passes(report.verdict)) return;
  const result = `${headline(report.verdict)} (${tally(report.checks)})`;
  if (!report.conclusion.passes) core.setFailed(result);
  else core.warning(`${result}. The job passes ${report.conclusion.override ? 'by an override' : 'as a trial'}.`);
}

/** Stands in for the annotations of check runs that could not be posted. */
function annotateJob(report: Report): void {
  const annotations = renderAnnotations(report.findings);
  for (const [annotate, failing] of [
    [core.error, true],
    [core.warning, false],
  ] as const) {
    const ofLevel = annotations.filter(({ fails }) => fails === failing).slice(0, WORKFLOW_ANNOTATIONS);
    for (const { path: file, line, title, message } of ofLevel) {
      annotate(message, { title, file: printable(file), startLine: line });
    }
  }
}

export function makeUpFor(failures: PostFailure[], report: Report): void {
  if (failures.some(({ what }) => what === 'check runs')) annotateJob(report);
  for (const { what, forbidden, message } of failures) {
    const permission = what === 'check runs' ? 'checks: write' : 'pull-requests: write';
    if (!forbidden) core.warning(printable(`Could not post the ${what}: ${message}`));
    else say(`Did not post the ${what}: the token lacks "${permission}", as for forks and Dependabot.`);
  }
}

export function causeOf(error: unknown, cancelled: boolean): string {
  if (cancelled) return 'The run was cancelled.';
  if (statusOf(error)) {
    const remedy = 'Give the job the permissions of the documented workflow. If it has them, run it again.';
    return `A request to GitHub failed with status ${statusOf(error)}: ${messageOf(error)}. ${remedy}`;
  }
  if (error instanceof Error && !(error instanceof WrongCall)) say(error.stack ?? '');
  return messageOf(error);
}

/** A run that ends with no report is BLOCKED too. */
export async function giveUp(cause: string, passesAsTrial: boolean): Promise<void> {
  const result = printable(`${headline('BLOCKED')}. ${oneLine(cause)}`);
  if (passesAsTrial) core.warning(`${result} The job passes as a trial.`);
  else core.setFailed(result);
  core.setOutput('verdict', 'BLOCKED');
  core.setOutput('lift', false);
  await writeStepSummary(`### ⚠️ Pair Verify · ${headline('BLOCKED')}\n\n${prose(cause)}\n`);
}
