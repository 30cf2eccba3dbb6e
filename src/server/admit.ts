import { findCheck, finishCheck, listChecks, queueCheck, SUPERSEDED } from '../github/app-check.ts';
import { readAssignment } from '../github/assignment.ts';
import { obey } from '../github/commands/obey.ts';
import type { Judged } from '../github/subject.ts';
import type { Delivery } from './deliveries.ts';
import { readingOnce } from './github.ts';
import { addRun, isCovered, laneOf, type Place, type Run, readRun, recordCheck, type Task } from './runs.ts';
import type { Services } from './services.ts';

/** Also closes check runs that we have no record of, as after the loss of the database. */
async function lacksCheck({ sql, github, settings }: Services, place: Place, subject: Judged): Promise<boolean> {
  if (await isCovered(sql, laneOf(place, subject), subject.head)) return false;
  const client = await github.client(place);
  const checks = await listChecks(client, subject, settings.APP_ID);
  for (const { id, conclusion } of checks) if (!conclusion) await finishCheck(client, subject, id, SUPERSEDED);
  return (checks[0]?.conclusion ?? 'cancelled') === 'cancelled';
}

/** Asks GitHub what is true now, since a delivery can be late. Undefined where there is nothing to do. */
async function taskOf(services: Services, delivery: Delivery): Promise<Task | undefined> {
  const { github, log } = services;
  const { place } = delivery;
  const subject =
    'order' in delivery ? await obey(await github.client(place), delivery.order, 'own') : delivery.subject;
  if (!subject) return undefined;
  if (subject.kind === 'push') return { place, subject };
  if ('ifUnchecked' in delivery && !(await lacksCheck(services, place, subject))) return undefined;

  const client = await github.client(place, { fetch: readingOnce() });
  if (subject.kind === 'pull') {
    const { owner, repo, number, head } = subject;
    const { data: pull } = await client.rest.pulls.get({ owner, repo, pull_number: number });
    if (pull.state === 'closed' || pull.merged || pull.head.sha !== head) return undefined;
  }
  // The run then reads it again, and says on its check why it cannot.
  const assignment = await readAssignment(client, subject, 'own').catch((err: unknown) => {
    log.warn({ err, ...place }, 'Could not read the assignment');
    return undefined;
  });
  return { place, subject, assignment };
}

async function postQueuedCheck({ sql, github, settings }: Services, run: Run, resumed: boolean): Promise<void> {
  const { id, place, subject, checkId } = run;
  if (subject.kind === 'push' || checkId) return;
  const client = await github.client(place);
  const found = resumed ? await findCheck(client, subject, settings.APP_ID, id) : undefined;
  await recordCheck(sql, id, found?.id ?? (await queueCheck(client, subject, settings.APP_ID, id)));
}

/**
 * Turns a stored delivery into a queued check run and a job. It can be killed anywhere and repeated. A lane admits
 * one delivery at a time, so its newest check run, which is the one that GitHub counts, is that of its newest run.
 */
export async function admit(services: Services, id: string, delivery: Delivery): Promise<void> {
  const { sql, boss, log } = services;
  const earlier = await readRun(sql, id);
  const task = earlier ? undefined : await taskOf(services, delivery);
  const run = task ? await addRun(sql, id, task) : earlier;
  if (!run || run.superseded || run.outcome) return;
  await postQueuedCheck(services, run, earlier !== undefined);
  await boss.send('runs', null, { id, singletonKey: run.lane, priority: -run.turn });
  log.info({ run: id, ...run.place, subject: run.subject }, 'Queued a run');
}
