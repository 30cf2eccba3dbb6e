import { once } from 'node:events';
import path from 'node:path';
import { type ModelChoice, openModels } from '../cli/models.ts';
import { WrongCall } from '../errors.ts';
import type { Remote } from '../freeze/commits.ts';
import { git } from '../freeze/git.ts';
import type { Assignment } from '../github/subject.ts';
import type { Report } from '../report/schema.ts';
import type { RunOptions } from '../run.ts';
import { verify } from '../verify.ts';
import { warm } from '../warm.ts';
import type { Operator } from '../workspace/operator.ts';
import { openScratch, scratchDirOf } from '../workspace/scratch.ts';

/** What a worker hands to its child process. With no assignment, the job only warms the caches for `head`. */
export interface Job {
  operator: Operator;
  remote: Remote;
  head: string;
  assignment?: Assignment;
  /** The models to use, or why there are none. */
  models: ModelChoice & { absent?: string };
}

export type JobResult = { report?: Report } | { wrongCall: string };
export type JobMessage = { progress: string } | { asks: 'approval' } | JobResult;

/** Only the worker talks to GitHub's API. */
async function isApproved(): Promise<boolean> {
  const answer = once(process, 'message');
  await tell({ asks: 'approval' });
  const [{ approved }] = await answer;
  return approved;
}

async function work(job: Job, repo: string, options: RunOptions): Promise<Report | undefined> {
  const { remote, head, assignment } = job;
  await git(path.dirname(repo), ['init', '--quiet', '--bare', repo]);
  if (!assignment) return void (await warm({ repo, remote }, head, options));
  const models = job.models.absent ? { absent: [job.models.absent] } : await openModels(job.models, process.env);
  const decisions = { dismissals: [], ...assignment.options.decisions, isApproved };
  return verify({ ...assignment.change, repo, remote }, { ...options, ...assignment.options, decisions, models });
}

function tell(message: JobMessage): Promise<unknown> {
  return new Promise((sent) => process.send?.(message, sent));
}

/** The child's side: does one job and exits. It stops when the worker says so, or dies. */
export async function awaitJob(): Promise<void> {
  if (!process.send) throw new WrongCall('"job" is started by the App itself.');
  if (!process.connected) return;
  const stop = new AbortController();
  for (const event of ['disconnect', 'SIGUSR2']) process.on(event, () => stop.abort());
  // A service manager signals every process of the App, and the worker decides how long a job may still take.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => {});
  const job = await new Promise<Job>((resolve) => {
    process.once('message', resolve);
    void tell({ progress: 'starting' });
  });

  const scratch = await openScratch(scratchDirOf(job.operator.cacheDir));
  try {
    const progress = (text: string): void => void tell({ progress: text });
    const repo = path.join(await scratch.make(), 'repository.git');
    await tell({ report: await work(job, repo, { operator: job.operator, progress, signal: stop.signal }) });
  } catch (error) {
    if (error instanceof WrongCall) await tell({ wrongCall: error.message });
    else if (!stop.signal.aborted) throw error;
  } finally {
    await scratch.close();
  }
  process.exit(0);
}
