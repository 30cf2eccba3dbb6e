import { blocked, type Ending, findCheck, finishCheck, SUPERSEDED } from '../github/app-check.ts';
import { statusOf } from '../github/client.ts';
import { endRun, type Outcome, type Run, strandedRuns } from './runs.ts';
import type { Services } from './services.ts';

export const OUT_OF_ATTEMPTS = 'every attempt at this run failed or was interrupted';
/** The App was removed from the repository, or the repository is gone. */
const GONE = [404, 410, 422];

export async function record({ sql, metrics, log }: Services, run: Run, outcome: Outcome): Promise<void> {
  await endRun(sql, run.id, outcome);
  metrics.runs.inc({ outcome });
  log.info({ run: run.id, ...run.place, outcome }, 'A run ended');
}

/** A run counts as ended only once GitHub has taken its result. */
export async function finish(services: Services, run: Run, ending: Ending): Promise<void> {
  const { id, place, subject } = run;
  if (subject.kind === 'push') return record(services, run, ending.conclusion);
  const client = await services.github.client(place);
  const checkId = run.checkId ?? (await findCheck(client, subject, services.settings.APP_ID, id))?.id;
  if (checkId) await finishCheck(client, subject, checkId, ending);
  await record(services, run, checkId || run.superseded ? ending.conclusion : 'unreachable');
}

/** Finishes the check runs that no job will. What fails here is tried again at the next call. */
export async function finishStranded(services: Services): Promise<void> {
  const gaveUp = blocked(`Cause: ${OUT_OF_ATTEMPTS}. The App's log has the details.`);
  for (const run of await strandedRuns(services.sql)) {
    try {
      await finish(services, run, run.superseded ? SUPERSEDED : gaveUp);
    } catch (err) {
      services.log.error({ err, run: run.id }, 'Could not finish a check run');
      services.metrics.errors.inc({ during: 'finish' });
      if (GONE.includes(statusOf(err) ?? 0)) await record(services, run, 'unreachable');
    }
  }
}
