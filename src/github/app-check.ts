import { prose } from '../report/markdown-text.ts';
import { BLOCKED_MEANING, headline } from '../report/wording.ts';
import type { Client } from './client.ts';
import type { Judged } from './subject.ts';
import { writeOnce } from './write-once.ts';

/** How the App's check run ends. */
export interface Ending {
  conclusion: 'success' | 'failure' | 'cancelled';
  title: string;
  summary: string;
}

export interface PostedCheck {
  id: number;
  externalId: string;
  /** Missing while it is unfinished. */
  conclusion?: Ending['conclusion'];
}

const NAME = 'Pair Verify';
const RUN_PAIR = { label: 'Run pair', description: 'Add the second judge on this commit', identifier: 'run-pair' };
const LONGEST_TEXT = 2000;

export const SUPERSEDED: Ending = {
  conclusion: 'cancelled',
  title: 'Replaced by a newer run',
  summary: 'The change, or what is asked of it, is no longer what this run started with.',
};

export function blocked(cause: string): Ending {
  const summary = `${BLOCKED_MEANING}\n\n${prose(cause.slice(0, LONGEST_TEXT))}\n\nChoose **Re-run** to try again.`;
  return { conclusion: 'failure', title: headline('BLOCKED'), summary };
}

/** The number comes first because a fork's check payloads name no pull request. */
function externalIdOf(subject: Judged, runId: string): string {
  return `${subject.kind === 'pull' ? subject.number : 'group'}:${runId}`;
}

/** GitHub itself ends a check run as stale after two weeks, which is no more a verdict than a cancelled one. */
function conclusionOf(given: string | null): PostedCheck['conclusion'] {
  if (!given) return undefined;
  return given === 'success' || given === 'failure' ? given : 'cancelled';
}

/** This App's check runs for the subject, newest first. Another app can post under the same name. */
export async function listChecks(client: Client, subject: Judged, appId: number): Promise<PostedCheck[]> {
  const { owner, repo, head } = subject;
  const query = { owner, repo, ref: head, check_name: NAME, app_id: appId, filter: 'all', per_page: 100 } as const;
  const { data } = await client.rest.checks.listForRef(query);
  return data.check_runs
    .map(({ id, external_id, conclusion }) => ({
      id,
      externalId: external_id ?? '',
      conclusion: conclusionOf(conclusion),
    }))
    .filter(({ externalId }) => externalId.startsWith(externalIdOf(subject, '')))
    .sort((a, b) => b.id - a.id);
}

export async function findCheck(
  client: Client,
  subject: Judged,
  appId: number,
  runId: string,
): Promise<PostedCheck | undefined> {
  const checks = await listChecks(client, subject, appId);
  return checks.find(({ externalId }) => externalId === externalIdOf(subject, runId));
}

/** Returns the id of the new check run. */
export function queueCheck(client: Client, subject: Judged, appId: number, runId: string): Promise<number> {
  const { owner, repo, head } = subject;
  const output = { title: 'Queued', summary: 'This commit is waiting for a worker.' };
  const fields = { owner, repo, name: NAME, head_sha: head, external_id: externalIdOf(subject, runId), output };
  return writeOnce(
    async (unretried) => (await client.rest.checks.create({ ...fields, status: 'queued', ...unretried })).data.id,
    async () => (await findCheck(client, subject, appId, runId))?.id,
  );
}

export async function showProgress(client: Client, { owner, repo }: Judged, id: number, text: string): Promise<void> {
  const output = { title: 'Verifying', summary: `Now: ${prose(text.slice(0, LONGEST_TEXT))}` };
  const request = { retries: 0 };
  await client.rest.checks.update({ owner, repo, check_run_id: id, status: 'in_progress', output, request });
}

export async function finishCheck(client: Client, subject: Judged, id: number, ending: Ending): Promise<void> {
  const { owner, repo, kind } = subject;
  const { conclusion, title, summary } = ending;
  await client.rest.checks.update({
    owner,
    repo,
    check_run_id: id,
    status: 'completed',
    conclusion,
    output: { title, summary },
    actions: kind === 'pull' && conclusion !== 'cancelled' ? [RUN_PAIR] : [],
  });
}
