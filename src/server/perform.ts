import { messageOf, WrongCall } from '../errors.ts';
import { blocked, type Ending, findCheck, SUPERSEDED, showProgress } from '../github/app-check.ts';
import { readAssignment } from '../github/assignment.ts';
import { mainCheckRun } from '../github/check-runs.ts';
import { publish } from '../github/publish.ts';
import type { Judged } from '../github/subject.ts';
import type { Listener } from './child.ts';
import { every } from './every.ts';
import { finish, record } from './finish.ts';
import { closeToRepeats, isSuperseded, type Run, startRun } from './runs.ts';
import type { Services } from './services.ts';
import { verifyRun, warmRun } from './verify-run.ts';

const WATCH_SECONDS = 1;
/** A run that is shorter than this reports progress once, which keeps it to three requests for its check. */
const PROGRESS_SECONDS = 60;

interface Signals {
  signal: AbortSignal;
  /** The only reason to stop posting halfway: another worker may have the job by now. */
  lost: AbortSignal;
}

async function judge(services: Services, run: Run, subject: Judged, { signal, lost }: Signals): Promise<Ending> {
  const { github, log, sql, metrics } = services;
  const { id, place, checkId } = run;
  const assignment = run.assignment ?? (await readAssignment(await github.client(place), subject));

  let activity = 'freezing the change';
  let shown = '';
  async function show(): Promise<void> {
    if (!checkId || shown === activity) return;
    shown = activity;
    await showProgress(await github.client(place), subject, checkId, activity);
  }
  const stopShowing = every(PROGRESS_SECONDS, show, (err) => log.warn({ err, run: id }, 'Could not show progress'));
  const listener: Listener = {
    progress(now) {
      activity = now;
    },
    async isApproved() {
      await closeToRepeats(sql, id);
      const { options } = await readAssignment(await github.client(place), subject);
      return (await options.decisions?.isApproved()) ?? false;
    },
  };
  const report = await verifyRun(services, run, assignment, signal, listener).finally(stopShowing);

  if (await isSuperseded(sql, id)) return SUPERSEDED;
  const options = { known: assignment.change.witnesses, runId: id };
  for (const failure of await publish(await github.client(place, { signal: lost }), subject, report, options)) {
    log.warn({ run: id, ...failure }, 'Could not post a part of the report');
    metrics.errors.inc({ during: 'publish' });
  }
  lost.throwIfAborted();
  const { conclusion, title, summary } = mainCheckRun(report);
  return { conclusion: conclusion === 'success' ? 'success' : 'failure', title, summary };
}

/** An attempt can be killed just after GitHub took its result. A finished check run cannot be reopened. */
async function wasFinished(services: Services, run: Run, subject: Judged): Promise<boolean> {
  const check = await findCheck(await services.github.client(run.place), subject, services.settings.APP_ID, run.id);
  if (check?.conclusion) await record(services, run, check.conclusion);
  return check?.conclusion !== undefined;
}

/**
 * One attempt at a run. If it throws, the queue tries again, and `finishStranded` follows the last attempt.
 * `lost` fires when this worker no longer holds the job.
 */
export async function perform(services: Services, id: string, retried: boolean, lost: AbortSignal): Promise<void> {
  const { sql, settings, log } = services;
  const run = await startRun(sql, id);
  if (!run) return;
  const { subject } = run;
  if (retried && subject.kind !== 'push' && (await wasFinished(services, run, subject))) return;
  if (run.superseded) return finish(services, run, SUPERSEDED);

  const replaced = new AbortController();
  const overdue = AbortSignal.timeout(settings.JOB_SECONDS * 1000);
  const signal = AbortSignal.any([lost, replaced.signal, overdue]);
  async function watch(): Promise<void> {
    if (await isSuperseded(sql, id)) replaced.abort();
  }
  const stopWatching = every(WATCH_SECONDS, watch, (err) => log.warn({ err, run: id }, 'Could not watch the run'));

  function endingFor(error: unknown): Ending {
    lost.throwIfAborted();
    if (replaced.signal.aborted) return SUPERSEDED;
    if (overdue.aborted) return blocked(`The run took longer than this App allows: ${settings.JOB_SECONDS} s.`);
    if (error instanceof WrongCall) return blocked(messageOf(error));
    throw error;
  }
  const work =
    subject.kind === 'push' ? warmRun(services, run, signal) : judge(services, run, subject, { signal, lost });
  const ending = await work.catch(endingFor).finally(stopWatching);
  await (ending ? finish(services, run, ending) : record(services, run, 'warmed'));
}
