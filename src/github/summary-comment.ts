import { renderMarkdown } from '../report/markdown.ts';
import type { Report } from '../report/schema.ts';
import type { Client } from './client.ts';
import { isCurrent, type Target } from './pull-request.ts';
import { writeOnce } from './write-once.ts';

export type CommentOutcome = 'created' | 'updated' | 'unchanged' | 'superseded';

const MARKER = '<!-- pair-verify:summary -->';
const COMMENT_LIMIT = 65_536;
/** How long the answer "this commit is the newest" holds. A write that a rate limit delays past it starts over. */
const CURRENT_FOR_MS = 8000;

/** Oldest first. Anyone can write the marker, so the author must be whoever this client acts as. */
async function ourComments(client: Client, { owner, repo, number }: Target): Promise<{ id: number; body?: string }[]> {
  const query = { owner, repo, issue_number: number, per_page: 100 };
  const marked = await client.paginate(client.rest.issues.listComments, query, ({ data }) =>
    data.filter(({ body }) => body?.startsWith(MARKER)),
  );
  if (marked.length === 0) return [];
  // REST's /user refuses the tokens of workflows and apps.
  const { viewer } = await client.graphql<{ viewer: { login: string } }>('query { viewer { login } }');
  return marked.filter(({ user }) => user?.login === viewer.login);
}

/** Keeps one summary comment on the pull request, about its newest commit. */
export function keepSummaryComment(client: Client, target: Target, report: Report): Promise<CommentOutcome> {
  const { owner, repo, number } = target;
  const opening = `${MARKER}\n\n`;
  const body = (opening + renderMarkdown(report, COMMENT_LIMIT - opening.length)).trimEnd();

  // Each attempt looks again, so a retry neither repeats a comment nor overwrites a newer commit's.
  return writeOnce<CommentOutcome>(async (unretried) => {
    const [kept, ...repeats] = await ourComments(client, target);
    if (!(await isCurrent(client, target))) return 'superseded';
    const soon = { owner, repo, request: { ...unretried.request, signal: AbortSignal.timeout(CURRENT_FOR_MS) } };
    if (!kept) {
      await client.rest.issues.createComment({ ...soon, issue_number: number, body });
      return 'created';
    }
    const changed = kept.body !== body;
    if (changed) await client.rest.issues.updateComment({ ...soon, comment_id: kept.id, body });
    // Two first runs at once can each have made one.
    for (const { id } of repeats) await client.rest.issues.deleteComment({ ...soon, comment_id: id });
    return changed ? 'updated' : 'unchanged';
  });
}
