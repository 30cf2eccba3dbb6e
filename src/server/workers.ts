import { setTimeout } from 'node:timers/promises';
import type { Job, WorkOptions } from 'pg-boss';
import { admit } from './admit.ts';
import { tidyCaches } from './caches.ts';
import type { Delivery } from './deliveries.ts';
import { every } from './every.ts';
import { finishStranded } from './finish.ts';
import { perform } from './perform.ts';
import { reconcile } from './reconcile.ts';
import { forgetRuns } from './runs.ts';
import type { Services } from './services.ts';
import { forgetSpending } from './spending.ts';

const POLL_SECONDS = 0.5;
const STRANDED_SECONDS = 3;
const TIDY_SECONDS = 300;
/** One installation leaves room for the others. */
const ADMITTING = { localConcurrency: 6, groupConcurrency: 4 };
/** After the time to drain, jobs get this long to end their processes. */
const STOP_SECONDS = 8;

/** Starts working on the queues. The result drains: it takes no new job, and lets those under way finish. */
export async function startWorkers(services: Services): Promise<() => Promise<void>> {
  const { boss, sql, settings, log, metrics } = services;
  const shutdown = new AbortController();
  const queues: string[] = [];

  function complain(during: string, err: unknown, job?: string): void {
    log.error({ err, during, job }, 'Work failed');
    metrics.errors.inc({ during });
  }
  async function work<Data>(
    queue: string,
    options: WorkOptions,
    handle: (job: Job<Data>) => Promise<void>,
  ): Promise<void> {
    queues.push(queue);
    await boss.work<Data>(queue, { pollingIntervalSeconds: POLL_SECONDS, ...options }, async ([job]) => {
      if (!job) return;
      await handle({ ...job, signal: AbortSignal.any([job.signal, shutdown.signal]) }).catch((error: unknown) => {
        complain(queue, error, job.id);
        // The queue stores what is thrown, and a failed request's error holds the whole request.
        throw new Error('See the log.');
      });
    });
  }
  async function tidy(): Promise<void> {
    await forgetRuns(sql, settings.RETENTION_DAYS);
    await forgetSpending(sql, settings.RETENTION_DAYS);
    await services.tidy();
    await tidyCaches(settings);
  }

  await work<Delivery>('deliveries', ADMITTING, ({ id, data }) => admit(services, id, data));
  await work('reconcile', { pollingIntervalSeconds: 1 }, ({ signal }) => reconcile(services, signal));
  if (settings.WORKERS > 0) {
    await work('runs', { localConcurrency: settings.WORKERS }, (job) =>
      perform(services, job).finally(metrics.runSeconds.startTimer()),
    );
  }
  const timers = [
    every(
      STRANDED_SECONDS,
      () => finishStranded(services),
      (error) => complain('finish', error),
    ),
    every(TIDY_SECONDS, tidy, (error) => complain('tidy', error)),
  ];

  return async () => {
    const idle = Promise.all([
      ...timers.map((stop) => stop()),
      ...queues.map((queue) => boss.offWork(queue, { wait: true })),
    ]);
    await Promise.race([idle, setTimeout(settings.DRAIN_SECONDS * 1000)]);
    shutdown.abort(new Error('The App is stopping.'));
    await Promise.race([idle, setTimeout(STOP_SECONDS * 1000)]);
  };
}
