import { renderInline } from '../report/inline.ts';
import { code } from '../report/markdown-text.ts';
import type { Report } from '../report/schema.ts';
import { counted, shortId } from '../report/wording.ts';
import { type Client, statusOf } from './client.ts';
import { readRemark, remarkOn, standingsAfter, writeRemark } from './inline-standing.ts';
import type { Target } from './pull-request.ts';
import { editThreads, type PullView, type Thread, type ThreadEdit, viewPull } from './review-threads.ts';
import { type Unretried, writeOnce } from './write-once.ts';

interface Draft {
  path: string;
  body: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
}

/** Counted before those already posted are taken away, so that a repeated run adds nothing. */
const COMMENTS_A_RUN = 20;
const COMMENTS_A_PULL_REQUEST = 100;

function draftsFor(report: Report, threads: Thread[]): Draft[] {
  const posted = new Set(threads.flatMap(({ body }) => readRemark(body)?.key ?? []));
  const drafts: Draft[] = [];
  for (const { finding, startLine, line, content } of renderInline(report, COMMENTS_A_RUN)) {
    const remark = remarkOn(finding, report, content);
    if (posted.has(remark.key) || posted.size >= COMMENTS_A_PULL_REQUEST) continue;
    posted.add(remark.key);
    const start = startLine < line ? ({ start_line: startLine, start_side: 'RIGHT' } as const) : {};
    drafts.push({ path: finding.path, body: writeRemark(remark), line, side: 'RIGHT', ...start });
  }
  return drafts;
}

/** A thread is touched only when its standing changes, so a person who resolves or reopens it is not undone. */
function editsFor(report: Report, threads: Thread[]): ThreadEdit[] {
  const standingOf = standingsAfter(report);
  return threads.flatMap((thread) => {
    const remark = readRemark(thread.body);
    const standing = remark && standingOf(remark);
    if (!standing || standing.status === remark.status) return [];
    const resolved = standing.status === 'resolved' || standing.status === 'dismissed';
    return [{ thread, body: writeRemark({ ...remark, ...standing }), resolved }];
  });
}

/** GitHub's diff can differ from ours. A finding whose place it refuses still stands in the summary. */
async function isAccepted(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return true;
  } catch (error) {
    if (statusOf(error) === 422) return false;
    throw error;
  }
}

async function postReview(client: Client, target: Target, comments: Draft[], unretried: Unretried): Promise<void> {
  const { owner, repo, number, head } = target;
  const { pulls } = client.rest;
  const on = { owner, repo, pull_number: number, commit_id: head, ...unretried };
  const body = `Pair Verify has ${counted(comments.length, 'new finding')} in the diff of ${code(shortId(head))}.`;
  if (await isAccepted(pulls.createReview({ ...on, event: 'COMMENT', body, comments }))) return;
  // One refused comment fails the whole review, and GitHub does not say which it was.
  if (comments.length === 1) return;
  for (const comment of comments) await isAccepted(pulls.createReviewComment({ ...on, ...comment }));
}

/** Posts new findings in one review, and brings earlier comments up to date. `seen` saves the first look. */
export function keepInlineComments(client: Client, target: Target, report: Report, seen?: PullView): Promise<void> {
  let unused = seen;
  // Each further attempt looks again, so it posts only what is still missing.
  return writeOnce(async (unretried) => {
    const { head, threads } = unused ?? (await viewPull(client, target));
    unused = undefined;
    if (head !== target.head) return;
    const drafts = draftsFor(report, threads);
    if (drafts.length > 0) await postReview(client, target, drafts, unretried);
    await editThreads(client, editsFor(report, threads));
  });
}
