import { messageOf } from '../errors.ts';
import type { KnownWitness, Report } from '../report/schema.ts';
import { pairCheckRun, postCheckRuns, soloCheckRun } from './check-runs.ts';
import { type Client, statusOf } from './client.ts';
import { keepInlineComments } from './inline-comments.ts';
import { type PullView, viewPull } from './review-threads.ts';
import type { Judged } from './subject.ts';
import { keepSummaryComment } from './summary-comment.ts';

export interface PostFailure {
  what: 'check runs' | 'summary comment' | 'inline comments';
  /** The token lacks the permission, as a fork's does. */
  forbidden: boolean;
  message: string;
}

export interface PublishOptions {
  /** The witnesses of earlier pushes. The summary keeps them with this report's own, and with those that it holds. */
  known?: KnownWitness[];
  only?: PostFailure['what'][];
  /** Names one run. Publishing again under it posts no second check run. */
  runId?: string;
}

function isForbidden(error: unknown): boolean {
  const { errors } = error as { errors?: { type?: string }[] };
  // GitHub gives 403 for its rate limits too, and only the text tells them apart.
  if (statusOf(error) === 403) return !/rate limit/i.test(messageOf(error));
  return errors?.some(({ type }) => type === 'FORBIDDEN') ?? false;
}

/**
 * Posts what it can, and returns what it could not. It never rejects: posting is no part of the verdict.
 * A merge group has nowhere to comment, so it gets check runs only.
 */
export async function publish(
  client: Client,
  subject: Judged,
  report: Report,
  { known = [], only, runId }: PublishOptions = {},
): Promise<PostFailure[]> {
  const isWanted = (what: PostFailure['what']): boolean => only?.includes(what) ?? true;

  async function attempt(what: PostFailure['what'], post: () => Promise<unknown>): Promise<PostFailure[]> {
    try {
      if (isWanted(what)) await post();
      return [];
    } catch (error) {
      return [{ what, forbidden: isForbidden(error), message: messageOf(error) }];
    }
  }

  async function comment(): Promise<PostFailure[]> {
    if (subject.kind === 'group') return [];
    let view: PullView | undefined;
    // The two share a look at the pull request. If it fails, the summary does without, and the inline comments report it.
    const look = async (): Promise<PullView | undefined> => {
      view = isWanted('inline comments') ? await viewPull(client, subject).catch(() => undefined) : undefined;
      return view;
    };
    return [
      ...(await attempt('summary comment', () => keepSummaryComment(client, subject, report, known, look))),
      ...(await attempt('inline comments', () => keepInlineComments(client, subject, report, view))),
    ];
  }

  const checkRuns = (): Promise<void> =>
    postCheckRuns(client, subject, [soloCheckRun(report), pairCheckRun(report)], runId);
  return (await Promise.all([attempt('check runs', checkRuns), comment()])).flat();
}
