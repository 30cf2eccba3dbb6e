import * as core from '@actions/core';
import { context } from '@actions/github';
import { WrongCall } from '../errors.ts';
import { obey } from '../github/commands/obey.ts';
import { commandOfEvent } from '../github/commands/order.ts';
import { prose } from '../report/markdown-text.ts';
import type { Job } from './job.ts';
import { say } from './log.ts';
import { rerun } from './rerun.ts';
import { affectedByReview } from './reviews.ts';

async function answerComment(job: Job): Promise<void> {
  const order = commandOfEvent(context.eventName, context.payload);
  const subject = order && (await obey(job.client, order));
  if (subject?.kind !== 'pull') return say('This comment starts no run.');
  try {
    await rerun(job, subject, 'cancel');
  } catch (error) {
    if (!(error instanceof WrongCall)) throw error;
    // Nobody reads this job's log, so the commenter is told.
    const body = `The command holds, but Pair Verify could not run. ${prose(error.message)}`;
    const request = { retries: 0 };
    await job.client.rest.issues.createComment({ ...context.repo, issue_number: subject.number, body, request });
    throw error;
  }
}

async function answerReview(job: Job): Promise<void> {
  const target = await affectedByReview(job.client, context.repo, context.payload);
  if (!target) return say('This review cannot change the result.');
  const { head, base } = context.payload.pull_request as Record<string, { repo?: { id: number } } | undefined>;
  if (head?.repo?.id !== base?.repo?.id) {
    return core.warning("A review of a fork's pull request gets a read-only token. Comment /verify to apply it.");
  }
  await rerun(job, target, 'wait');
}

/** This job holds the right to start runs, so it fetches none of the change's code and touches no cache. */
export function commandsTask(job: Job): Promise<void> {
  if (context.eventName === 'issue_comment') return answerComment(job);
  if (context.eventName === 'pull_request_review') return answerReview(job);
  throw new WrongCall(`The task "commands" serves issue_comment and pull_request_review, not "${context.eventName}".`);
}
