import type { Job } from 'pg-boss';
import { messageOf, WrongCall } from '../errors.ts';
import { blocked, type Ending, findCheck, SUPERSEDED, showProgress } from '../github/app-check.ts';
import { readAssignment } from '../github/assignment.ts';
import { mainCheckRun } from '../github/check-runs.ts';
import { publish } from '../github/publish.ts';
import type { Assignment, Judged } from '../github/subject.ts';
import type { Report } from '../report/schema.ts';
import type { Listener } from './child.ts';
import { RUN_ATTEMPTS } from './database.ts';
import { every } from './every.ts';
import { finish, OUT_OF_ATTEMPTS, record } from './finish.ts';
import { closeToRepeats, isSuperseded, type Run, startRun } from './runs.ts';
import type { Services } from './services.ts';
import { unfinishedReport } from './unfinished.ts';
import { verifyRun, warmRun } from './verify-run.ts';

/** Its signal fires when this worker no longer holds the job. */
type Attempt = Pick<Job, 'id' | 'retryCount' | 'signal'>;
type JudgedRun = Run & { subject: Judged; assignment: Assignment };

const WATCH_SECONDS = 1;
/** A run that is shorter than this reports progress once, which keeps it to three requests for its check. */
const PROGRESS_SECONDS = 60;

function verifyWithProgress(services: Services, run: JudgedRun, signal: AbortSignal): Promise<Report> {
  const { github, log, sql } = services;
  const { id, place, subject, checkId } = run;
  let activity = 'freezing the change';
  let shown = '';
  async function show(): Promise<void> {
    if (!checkId || shown === activity) return;
    shown = activity;
    await showProgress(await github.client(place), subject, checkId, activity);
  }
  const listener: Listener = {
    progress(now) {
      activity = now;
    },
    async isApproved() {
      await closeToRepeats(sql, id);
      const { options } = await readAssignment(await github.client(place), subject, 'own');
      return (await options.decisions?.isApproved()) ?? false;
    },
  };
  const stopShowing = every(PROGRESS_SECONDS, show, (err) => log.warn({ err, run: id }, 'Could not show progress'));
  return verifyRun(services, run, run.assignment, signal, listener).finally(stopShowing);
}

/** Rejects for what another attempt may mend, and when the run is stopped. */
async function reportOf(services: Services, run: JudgedRun, attempt: Attempt, stopped: AbortSignal): Promise<Report> {
  const { JOB_SECONDS } = services.settings;
  const unfinished = (cause: string): Promise<Report> => unfinishedReport(run.subject.head, run.assignment, cause);
  if (attempt.retryCount >= RUN_ATTEMPTS) return unfinished(OUT_OF_ATTEMPTS);
  const overdue = AbortSignal.timeout(JOB_SECONDS * 1000);
  try {
    return await verifyWithProgress(services, run, AbortSignal.any([stopped, overdue]));
  } catch (error) {
    stopped.throwIfAborted();
    if (overdue.aborted) return unfinished(`the run took longer than this App allows: ${JOB_SECONDS} s`);
    if (error instanceof WrongCall) return unfinished(error.message);
    throw error;
  }
}

/** Posts all but the main check run, and gives that one's ending. */
async function post(services: Services, run: JudgedRun, attempt: Attempt, report: Report): Promise<Ending> {
  const { boss, sql, github, log, metrics } = services;
  const { id, retryCount, signal } = attempt;
  // A worker that was cut off from the database may have lost the job without knowing yet.
  const { affected } = await boss.touch('runs', { id, retryCount });
  if (affected === 0) throw new Error('Another attempt has taken over this run.');
  if (await isSuperseded(sql, id)) return SUPERSEDED;

  const options = { known: run.assignment.change.witnesses, runId: id };
  for (const failure of await publish(await github.client(run.place, { signal }), run.subject, report, options)) {
    log.warn({ run: id, ...failure }, 'Could not post a part of the report');
    metrics.errors.inc({ during: 'publish' });
  }
  signal.throwIfAborted();
  const { conclusion, title, summary } = mainCheckRun(report);
  return { conclusion: conclusion === 'success' ? 'success' : 'failure', title, summary };
}

async function carryOut(services: Services, run: Run, attempt: Attempt, stopped: AbortSignal): Promise<void> {
  const { github, settings } = services;
  const { id, place, subject } = run;
  if (subject.kind === 'push') {
    // Nobody waits for a warm cache, so it gets one attempt.
    if (attempt.retryCount > 0) return record(services, run, 'cancelled');
    await warmRun(services, run, AbortSignal.any([stopped, AbortSignal.timeout(settings.JOB_SECONDS * 1000)]));
    return record(services, run, 'warmed');
  }
  if (attempt.retryCount > 0) {
    // An attempt can be killed just after GitHub took its result, and a finished check run cannot be reopened.
    const check = await findCheck(await github.client(place), subject, settings.APP_ID, id);
    if (check?.conclusion) return record(services, run, check.conclusion);
  }
  if (run.superseded) return finish(services, run, SUPERSEDED);
  const assignment = run.assignment ?? (await readAssignment(await github.client(place), subject, 'own'));
  const judged = { ...run, subject, assignment };
  const report = await reportOf(services, judged, attempt, stopped);
  await finish(services, run, await post(services, judged, attempt, report));
}

/** One attempt at a run. If it rejects, the queue tries again, and `finishStranded` follows the last attempt. */
export async function perform(services: Services, attempt: Attempt): Promise<void> {
  const { sql, log } = services;
  const run = await startRun(sql, attempt.id);
  if (!run) return;

  const replaced = new AbortController();
  async function watch(): Promise<void> {
    if (await isSuperseded(sql, attempt.id)) replaced.abort();
  }
  const stopWatching = every(WATCH_SECONDS, watch, (err) => log.warn({ err, run: run.id }, 'Could not watch the run'));
  try {
    await carryOut(services, run, attempt, AbortSignal.any([attempt.signal, replaced.signal]));
  } catch (error) {
    if (error === replaced.signal.reason) return await finish(services, run, SUPERSEDED);
    if (error instanceof WrongCall) return await finish(services, run, blocked(messageOf(error)));
    throw error;
  } finally {
    await stopWatching();
  }
}
