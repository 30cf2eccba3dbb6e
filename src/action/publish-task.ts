import { context } from '@actions/github';
import * as z from 'zod';
import { WrongCall } from '../errors.ts';
import type { Client } from '../github/client.ts';
import { loginOf } from '../github/client.ts';
import { isCurrent, type Target } from '../github/pull-request.ts';
import { writeOnce } from '../github/write-once.ts';
import { FOREIGN_MARKER, foreignComment, MAX_ARTIFACT_BYTES, readForeignReport } from './foreign-report.ts';
import type { Job } from './job.ts';
import { say } from './log.ts';
import { artifactName } from './report-files.ts';

const runSchema = z.object({
  id: z.number(),
  run_attempt: z.number(),
  event: z.string(),
  conclusion: z.string().nullable(),
  head_sha: z.string().regex(/^[0-9a-f]{40,64}$/),
  head_branch: z.string().nullable(),
  head_repository: z.object({ id: z.number(), owner: z.object({ login: z.string() }) }).nullable(),
  repository: z.object({ id: z.number() }),
  actor: z.object({ login: z.string() }).nullish(),
});
type Run = z.infer<typeof runSchema>;

/** Any other run has posted for itself. */
function hadReadOnlyToken({ head_repository, repository, actor }: Run): boolean {
  return head_repository?.id !== repository.id || actor?.login === 'dependabot[bot]';
}

/** A fork's run names no pull request, and its report is not asked. */
async function targetOf(client: Client, { head_repository, head_branch, head_sha }: Run): Promise<Target | undefined> {
  if (!head_repository) return undefined;
  const query = { ...context.repo, state: 'open' as const, head: `${head_repository.owner.login}:${head_branch}` };
  const { data } = await client.rest.pulls.list({ ...query, per_page: 100 });
  const [pull, twin] = data.filter(({ head }) => head.sha === head_sha && head.repo?.id === head_repository.id);
  return pull && !twin ? { ...context.repo, number: pull.number, head: head_sha } : undefined;
}

/** It is unpacked in memory, so no name in it reaches the disk. */
async function download(client: Client, run: Run): Promise<Uint8Array | undefined> {
  const query = { ...context.repo, run_id: run.id, name: artifactName(run.run_attempt) };
  const [artifact] = (await client.rest.actions.listWorkflowRunArtifacts(query)).data.artifacts;
  if (!artifact) return undefined;
  if (artifact.size_in_bytes > MAX_ARTIFACT_BYTES) throw new WrongCall('The artifact is larger than 16 MB.');
  const address = { ...context.repo, artifact_id: artifact.id, archive_format: 'zip' };
  return new Uint8Array((await client.rest.actions.downloadArtifact(address)).data as ArrayBuffer);
}

function keepComment(client: Client, target: Target, body: string): Promise<void> {
  const issue = { ...context.repo, issue_number: target.number };
  return writeOnce(async (unretried) => {
    const comments = await client.paginate(client.rest.issues.listComments, { ...issue, per_page: 100 });
    const login = await loginOf(client);
    const kept = comments.find((comment) => comment.user?.login === login && comment.body?.startsWith(FOREIGN_MARKER));
    if (!(await isCurrent(client, target))) return;
    if (kept) await client.rest.issues.updateComment({ ...context.repo, comment_id: kept.id, body });
    else await client.rest.issues.createComment({ ...issue, ...unretried, body });
  });
}

/** Posts the report of a run that could not. It runs nothing, posts no check, and keeps no witness or state. */
export async function publishTask({ client }: Job): Promise<void> {
  const { eventName, payload, serverUrl, repo } = context;
  if (eventName !== 'workflow_run') throw new WrongCall(`The task "publish" serves workflow_run, not "${eventName}".`);
  const run = runSchema.parse(payload.workflow_run);
  const isJudged = run.event === 'pull_request' && (run.conclusion === 'success' || run.conclusion === 'failure');
  if (!isJudged || !hadReadOnlyToken(run)) return say('This run has no report that needs posting.');
  const target = await targetOf(client, run);
  if (!target) return say("The run's commit is not the head of exactly one open pull request.");
  const zip = await download(client, run);
  if (!zip) return say('The run left no report.');
  const url = `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${run.id}`;
  const facts = { head: run.head_sha, passed: run.conclusion === 'success', url };
  await keepComment(client, target, foreignComment(readForeignReport(zip, facts), facts));
}
