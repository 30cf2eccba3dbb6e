import { messageOf } from '../errors.ts';
import type { Report } from '../report/schema.ts';
import { pairCheckRun, postCheckRun, soloCheckRun } from './check-runs.ts';
import { type Client, statusOf } from './client.ts';
import type { Target } from './pull-request.ts';
import { keepSummaryComment } from './summary-comment.ts';

export interface PostFailure {
  what: 'check runs' | 'summary comment';
  /** The token lacks the permission, as a fork's does. */
  forbidden: boolean;
  message: string;
}

async function attempt(what: PostFailure['what'], post: () => Promise<unknown>): Promise<PostFailure[]> {
  try {
    await post();
    return [];
  } catch (error) {
    const message = messageOf(error);
    // GitHub gives 403 for its rate limits too, and only the text tells them apart.
    return [{ what, forbidden: statusOf(error) === 403 && !/rate limit/i.test(message), message }];
  }
}

/** Posts what it can, and returns what it could not. It never rejects: posting is no part of the verdict. */
export async function publish(client: Client, target: Target, report: Report): Promise<PostFailure[]> {
  const failures = await Promise.all([
    attempt('check runs', async () => {
      await postCheckRun(client, target, soloCheckRun(report));
      await postCheckRun(client, target, pairCheckRun(report));
    }),
    attempt('summary comment', () => keepSummaryComment(client, target, report)),
  ]);
  return failures.flat();
}
