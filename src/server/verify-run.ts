import { remoteOf } from '../github/pull-request.ts';
import type { Assignment } from '../github/subject.ts';
import type { Report } from '../report/schema.ts';
import { operatorFor } from './caches.ts';
import { type Listener, runInChild } from './child.ts';
import type { Job } from './job.ts';
import type { Run } from './runs.ts';
import type { Services } from './services.ts';
import { githubUrls } from './settings.ts';
import { costOf, type Reservation, reserve, settle } from './spending.ts';

type Grant = Pick<Job, 'models'> & { reservation?: Reservation };

async function jobFor({ settings, github }: Services, { place, subject }: Run): Promise<Job> {
  const remote = remoteOf(githubUrls(settings).web, subject, await github.token(place));
  return { operator: await operatorFor(settings, place.repository), remote, head: subject.head, models: {} };
}

/** Decides whether a run may use the operator's models, and sets the money aside if so. */
export async function grantModels(
  { settings, sql }: Pick<Services, 'settings' | 'sql'>,
  { place, subject }: Pick<Run, 'place' | 'subject'>,
  { keylessBecause, askedByWriter, options }: Assignment,
): Promise<Grant> {
  const { PRIMARY_ENGINE: primary, PAIR_ENGINE: pair, RUN_COST_USD, DAILY_COST_USD } = settings;
  if (subject.kind !== 'pull' || !(primary || pair)) return { models: {} };
  if (keylessBecause && !askedByWriter) {
    return { models: { absent: 'No model judged this change from outside. A writer can ask with /verify.' } };
  }
  const usd = RUN_COST_USD * (options.mode === 'compare' ? 2 : 1);
  const reservation = { installation: place.installation, day: new Date().toISOString().slice(0, 10), usd };
  if (!(await reserve(sql, reservation, DAILY_COST_USD))) {
    return { models: { absent: "No model judged this change: today's spending cap leaves no room for it." } };
  }
  return { models: { primary, pair, maxCost: `${RUN_COST_USD}` }, reservation };
}

export async function verifyRun(
  services: Services,
  run: Run,
  assignment: Assignment,
  signal: AbortSignal,
  listener: Listener,
): Promise<Report> {
  const job = await jobFor(services, run);
  const { models, reservation } = await grantModels(services, run, assignment);
  const report = await runInChild({ ...job, assignment, models }, signal, listener);
  if (!report) throw new Error('The job gave no report.');
  if (reservation) {
    const cost = costOf(report, services.settings.RUN_COST_USD);
    await settle(services.sql, reservation, cost);
    services.metrics.modelCost.inc(cost);
  }
  return report;
}

export async function warmRun(services: Services, run: Run, signal: AbortSignal): Promise<void> {
  await runInChild(await jobFor(services, run), signal);
}
