import { essentialSize, renderMarkdown } from '../report/markdown.ts';
import type { KnownWitness, Report } from '../report/schema.ts';
import { witnessesAfter } from '../verdict/remember.ts';
import type { Client } from './client.ts';
import { loginOf } from './client.ts';
import { isSummary, readState, summaryOpening } from './comment-state.ts';
import { isCurrent, type Target } from './pull-request.ts';
import type { PullView } from './review-threads.ts';
import { writeOnce } from './write-once.ts';

export type CommentOutcome = 'created' | 'updated' | 'unchanged' | 'superseded';

const COMMENT_LIMIT = 65_536;
/** The hidden state has what the findings that fail the check leave over, within these bounds. */
const STATE_ROOM = { least: 4000, most: 40_000 };
/** How long the answer "this commit is the newest" holds. A write that a rate limit delays past it starts over. */
const CURRENT_FOR_MS = 8000;

/** The marker, the hidden state and the report. `earlier` are the witnesses of earlier pushes. */
export function summaryBody(report: Report, earlier: KnownWitness[]): string {
  const distinct = earlier.filter(
    ({ finding }, index) => earlier.findIndex((other) => other.finding.id === finding.id) === index,
  );
  const room = Math.min(STATE_ROOM.most, Math.max(STATE_ROOM.least, COMMENT_LIMIT - essentialSize(report)));
  const opening = summaryOpening(report, witnessesAfter(report, distinct), room);
  return (opening + renderMarkdown(report, COMMENT_LIMIT - opening.length, { commands: true })).trimEnd();
}

/** Keeps one summary comment on the pull request, about its newest commit. `look` may answer what else takes two requests. */
export function keepSummaryComment(
  client: Client,
  target: Target,
  report: Report,
  known: KnownWitness[],
  look: () => Promise<PullView | undefined>,
): Promise<CommentOutcome> {
  const { owner, repo, number } = target;

  // Each attempt looks again, so a retry neither repeats a comment nor overwrites a newer commit's.
  return writeOnce<CommentOutcome>(async (unretried) => {
    const query = { owner, repo, issue_number: number, per_page: 100 };
    const marked = await client.paginate(client.rest.issues.listComments, query, ({ data }) =>
      data.filter(({ body }) => isSummary(body)),
    );
    const view = await look();
    // Anyone can write the marker, so the author must be whoever this client acts as.
    const login = marked.length > 0 ? (view?.viewer ?? (await loginOf(client))) : undefined;
    const [kept, ...repeats] = marked.filter(({ user }) => user?.login === login);
    if (!(view ? view.head === target.head : await isCurrent(client, target))) return 'superseded';

    const soon = { owner, repo, request: { ...unretried.request, signal: AbortSignal.timeout(CURRENT_FOR_MS) } };
    const body = summaryBody(report, [...known, ...(readState(kept?.body ?? '')?.witnesses ?? [])]);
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
