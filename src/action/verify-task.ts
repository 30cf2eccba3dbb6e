import path from 'node:path';
import * as core from '@actions/core';
import { context } from '@actions/github';
import { openModels } from '../cli/models.ts';
import { readPrivateChecks } from '../cli/private-checks.ts';
import { WrongCall } from '../errors.ts';
import { readAssignment } from '../github/assignment.ts';
import { subjectOfEvent } from '../github/events.ts';
import { publish } from '../github/publish.ts';
import type { Judged, Subject } from '../github/subject.ts';
import { renderTerminal } from '../report/terminal.ts';
import { verify } from '../verify.ts';
import { warm } from '../warm.ts';
import { withCache } from './cache.ts';
import { type Job, makeFolder, withRepository } from './job.ts';
import { say, tryTo } from './log.ts';
import { conclude, makeUpFor } from './outcome.ts';
import { JSON_REPORT, uploadReports, writeReports } from './report-files.ts';

const EVENTS = ['pull_request', 'merge_group', 'push'];
const HOLD_SECRETS = ['pull_request_target', 'issue_comment', 'workflow_run'];

/** A job that ends without failing satisfies a required check, so no event is passed over in silence. */
function subjectOfJob(): Subject {
  const { eventName, payload } = context;
  // Whatever happened to the pull request, this job's result will stand for its head.
  const asked = eventName === 'pull_request' ? { ...payload, action: 'synchronize' } : payload;
  const subject = EVENTS.includes(eventName) ? subjectOfEvent(eventName, asked) : undefined;
  if (subject) return subject;
  const why = HOLD_SECRETS.includes(eventName)
    ? "it would run a stranger's code in a job that holds your secrets"
    : 'it names no open pull request, merge group or commit of the default branch';
  throw new WrongCall(`The "${eventName}" event is refused: ${why}. Use the documented workflow.`);
}

async function judge(job: Job, subject: Judged): Promise<void> {
  const { client, signal, trial, checksFile } = job;
  const privateChecks = checksFile ? await readPrivateChecks(checksFile) : undefined;
  const { change, options, keylessBecause } = await readAssignment(client, subject);
  const choice = { ...job.models, repo: process.env.GITHUB_WORKSPACE };
  const models = subject.kind === 'pull' ? await openModels(choice, process.env, keylessBecause) : undefined;
  const decisions = { dismissals: [], isApproved: async () => false, ...options.decisions, trial };
  // No command may call for less than the workflow does.
  const mode = job.mode === 'pair' ? job.mode : (options.mode ?? job.mode);
  const settings = { ...options, mode, models, decisions, signal, progress: say };
  const dir = await makeFolder();

  const report = await withCache(job, subject, (operator) =>
    withRepository(job, async (source) => {
      const result = await verify({ ...change, ...source, privateChecks }, { ...settings, operator });
      core.info(`\n${renderTerminal(result, { reportFile: path.join(dir, JSON_REPORT) })}`);
      return result;
    }),
  );
  await writeReports(dir, report);
  await conclude(report, dir);
  const [failures] = await Promise.all([
    publish(client, subject, report, { known: change.witnesses }),
    uploadReports(dir),
  ]);
  makeUpFor(failures, report);
}

/** Judges a pull request or a merge group, or warms the caches for a push. */
export async function verifyTask(job: Job): Promise<void> {
  const subject = subjectOfJob();
  if (subject.kind !== 'push') return judge(job, subject);
  await tryTo('warm the caches', () =>
    withCache(job, subject, (operator) =>
      withRepository(job, (source) => warm(source, subject.head, { operator, signal: job.signal, progress: say })),
    ),
  );
}
