import { setTimeout } from 'node:timers/promises';
import { WrongCall } from '../errors.ts';
import { type Client, statusOf } from '../github/client.ts';
import type { Target } from '../github/pull-request.ts';
import type { Job } from './job.ts';
import { say } from './log.ts';
import { pullOfRun } from './workflow.ts';

type WorkflowRun = Awaited<ReturnType<Client['rest']['actions']['getWorkflowRun']>>['data'];

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const START_ANOTHER = 'Push a commit or edit the description to start a new run.';

/** The file of the workflow that this job belongs to, from `owner/repo/.github/workflows/FILE@ref`. */
function workflowFile(): string {
  return process.env.GITHUB_WORKFLOW_REF?.match(/\/\.github\/workflows\/([^/]+?)@refs\//)?.[1] ?? 'pair-verify.yml';
}

/** One branch can have a pull request to each of several bases, and their runs differ only in name. */
async function hasTwin(client: Client, { owner, repo, number, head }: Target, label: string): Promise<boolean> {
  const { data } = await client.rest.pulls.list({ owner, repo, state: 'open', head: label, per_page: 100 });
  return data.some((pull) => pull.number !== number && pull.head.sha === head);
}

/** Undefined once the head has moved on: an old commit's run would cancel the new one's. */
async function newestRun(client: Client, target: Target): Promise<WorkflowRun | undefined> {
  const { owner, repo, number, head } = target;
  const query = { owner, repo, workflow_id: workflowFile(), event: 'pull_request', head_sha: head, per_page: 100 };
  const runs = (await client.rest.actions.listWorkflowRuns(query)).data.workflow_runs;
  const { data: pull } = await client.rest.pulls.get({ owner, repo, pull_number: number });
  if (pull.head.sha !== head) return undefined;
  // A fork's run lists no pull request, and someone else may have opened one for the same commit.
  const ofBranch = runs.filter(
    (run) => run.head_branch === pull.head.ref && run.head_repository?.id === pull.head.repo?.id,
  );
  const own = ofBranch.filter((run) => (pullOfRun(run.display_title) ?? number) === number);
  const [newest] = own.sort((a, b) => b.id - a.id);
  if (!newest) throw new WrongCall(`This commit has no run of ${workflowFile()}. ${START_ANOTHER}`);
  if (!pullOfRun(newest.display_title) && (await hasTwin(client, target, pull.head.label))) {
    const remedy = 'Edit the description to start a new run, and give the workflow its documented "run-name".';
    throw new WrongCall(`Another pull request has this commit too, and their runs cannot be told apart. ${remedy}`);
  }
  return newest;
}

function attemptOf({ id, run_attempt }: WorkflowRun): string {
  return `${id}/${run_attempt}`;
}

/**
 * Only the pull request's own run counts as its check, so that run is started again. One in progress may have read
 * GitHub too early; any that starts from now on will do.
 */
export async function rerun({ client, signal }: Job, target: Target, inProgress: 'cancel' | 'wait'): Promise<void> {
  let run = await newestRun(client, target);
  if (!run) return say('A newer commit has its own run.');
  const stale = attemptOf(run);
  const isStale = (found?: WorkflowRun): found is WorkflowRun => found !== undefined && attemptOf(found) === stale;
  const address = { owner: target.owner, repo: target.repo, run_id: run.id };
  if (run.conclusion === 'action_required') throw new WrongCall('Its run waits for approval in the Actions tab.');

  if (run.status !== 'completed' && inProgress === 'cancel') {
    await client.rest.actions.cancelWorkflowRun({ ...address, request: { retries: 0 } }).catch((error: unknown) => {
      // With 409 it has just ended, and after a server error it will end in time.
      if (statusOf(error) === 403) throw error;
    });
  }
  for (let pause = FIRST_PAUSE_MS; isStale(run) && run.status !== 'completed'; pause *= 2) {
    await setTimeout(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal });
    run = await newestRun(client, target);
  }
  if (!isStale(run)) return say('A newer run has started.');
  try {
    await client.rest.actions.reRunWorkflow(address);
    say(`Started run ${address.run_id} again.`);
  } catch (error) {
    if (!isStale(await newestRun(client, target))) return say('A newer run has started.');
    const limits = 'That takes "actions: write", and a run less than 30 days old.';
    throw new WrongCall(`GitHub refused to run it again, with status ${statusOf(error)}. ${limits} ${START_ANOTHER}`);
  }
}
