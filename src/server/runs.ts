import { digestOf } from '../digest.ts';
import type { Assignment, Subject } from '../github/subject.ts';
import type { Sql } from './database.ts';

/** Ids stay the same when an account or a repository is renamed. */
export interface Place {
  installation: number;
  repository: number;
}

export interface Task {
  place: Place;
  subject: Subject;
  /** Missing for a push, and where GitHub could not be read at first. */
  assignment?: Assignment;
}

/** A task that was accepted. Its id is that of its delivery and of its job, and is part of its check run's. */
export interface Run extends Task {
  id: string;
  lane: string;
  turn: number;
  checkId?: number;
  started: boolean;
  superseded: boolean;
  outcome?: Outcome;
}

export type Outcome = 'success' | 'failure' | 'cancelled' | 'warmed' | 'unreachable';

type Row = Omit<Run, keyof Task | 'checkId' | 'outcome'> & {
  task: string;
  check_id: string | number | null;
  outcome: Outcome | null;
};

function runOf({ id, lane, turn, started, superseded, task, check_id, outcome }: Row): Run {
  const checkId = check_id === null ? undefined : Number(check_id);
  return { ...(JSON.parse(task) as Task), id, lane, turn, started, superseded, checkId, outcome: outcome ?? undefined };
}

/** Runs of one lane replace each other and never overlap. */
export function laneOf({ repository }: Place, subject: Subject | { kind: 'pull'; number: number }): string {
  if (subject.kind === 'pull') return `${repository}/pull/${subject.number}`;
  return subject.kind === 'group' ? `${repository}/group/${subject.head}` : `${repository}/push`;
}

export async function readRun(sql: Sql, id: string): Promise<Run | undefined> {
  return (await sql<Row>('SELECT * FROM pair_verify.runs WHERE id = $1', [id])).map(runOf)[0];
}

/**
 * Adds a run that replaces its lane's others, unless one of them is already at work on the same question.
 * Its turn comes after its installation's last and no sooner than the next one due, so installations alternate.
 */
export async function addRun(sql: Sql, id: string, task: Task): Promise<Run | undefined> {
  const { place, subject, assignment } = task;
  const rows = await sql<Row>(
    `WITH open AS (SELECT * FROM pair_verify.runs WHERE outcome IS NULL AND NOT superseded),
     added AS (
       INSERT INTO pair_verify.runs (id, lane, installation, digest, head, task, turn)
       SELECT $1::uuid, $2::text, $3::bigint, $4::text, $5::text, $6::text, greatest(0,
         (SELECT max(turn) + 1 FROM open WHERE installation = $3 AND lane <> $2),
         (SELECT min(turn) FROM open WHERE NOT started))
       WHERE NOT EXISTS (SELECT FROM open WHERE lane = $2 AND digest = $4)
       RETURNING *),
     replaced AS (
       UPDATE pair_verify.runs SET superseded = true
       WHERE lane = $2 AND outcome IS NULL AND EXISTS (SELECT FROM added))
     SELECT * FROM added`,
    [id, laneOf(place, subject), place.installation, digestOf(assignment ?? id), subject.head, JSON.stringify(task)],
  );
  return rows.map(runOf)[0];
}

/** The digest leaves out reviews. Once a run has looked at them, a later delivery must replace it. */
export async function closeToRepeats(sql: Sql, id: string): Promise<void> {
  await sql(`UPDATE pair_verify.runs SET digest = '' WHERE id = $1`, [id]);
}

export async function recordCheck(sql: Sql, id: string, checkId: number): Promise<void> {
  await sql('UPDATE pair_verify.runs SET check_id = $2 WHERE id = $1', [id, checkId]);
}

/** Undefined for a run that has ended. */
export async function startRun(sql: Sql, id: string): Promise<Run | undefined> {
  const update = 'UPDATE pair_verify.runs SET started = true WHERE id = $1 AND outcome IS NULL RETURNING *';
  return (await sql<Row>(update, [id])).map(runOf)[0];
}

export async function isSuperseded(sql: Sql, id: string): Promise<boolean> {
  return (await sql('SELECT 1 FROM pair_verify.runs WHERE id = $1 AND superseded', [id])).length > 0;
}

export async function endRun(sql: Sql, id: string, outcome: Outcome): Promise<void> {
  await sql('UPDATE pair_verify.runs SET outcome = $2 WHERE id = $1 AND outcome IS NULL', [id, outcome]);
}

/** Whether the lane's last run is for this commit, and has a verdict or will get one. */
export async function isCovered(sql: Sql, lane: string, head: string): Promise<boolean> {
  const [last] = await sql<{ head: string; outcome: Outcome | null }>(
    'SELECT head, outcome FROM pair_verify.runs WHERE lane = $1 ORDER BY position DESC LIMIT 1',
    [lane],
  );
  return last?.head === head && last.outcome !== 'cancelled' && last.outcome !== 'unreachable';
}

/** Runs that no worker will end soon: replaced while they waited, or out of attempts. */
export async function strandedRuns(sql: Sql): Promise<Run[]> {
  const rows = await sql<Row>(
    `SELECT * FROM pair_verify.runs run
     WHERE outcome IS NULL AND (superseded AND NOT started OR NOT EXISTS (
       SELECT FROM pgboss.job job
       WHERE job.name IN ('deliveries', 'runs') AND job.id = run.id AND job.state IN ('created', 'retry', 'active')))
     ORDER BY position`,
  );
  return rows.map(runOf);
}

export async function forgetRuns(sql: Sql, days: number): Promise<void> {
  await sql('DELETE FROM pair_verify.runs WHERE outcome IS NOT NULL AND created < now() - make_interval(days => $1)', [
    days,
  ]);
}
