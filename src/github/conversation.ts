import type { Client, RepositoryName } from './client.ts';
import { loginOf } from './client.ts';
import { type CommandRecord, readRecord } from './commands/record.ts';
import { isSummary, readState } from './comment-state.ts';

export type Comment = Awaited<ReturnType<Client['rest']['issues']['listComments']>>['data'][number];

/** One of our replies to a command. */
export interface Reply {
  record: CommandRecord;
  /** The comment that gave the command, unless it has been edited or deleted. */
  asked?: Comment;
}

/** What a pull request's comments remember, since runs keep nothing. */
export interface Conversation {
  comments: Comment[];
  summary?: NonNullable<ReturnType<typeof readState>> & { at: string };
  /** Oldest first, and one for each command. */
  replies: Reply[];
}

const EDITS = 'query Edits($ids: [ID!]!) { nodes(ids: $ids) { ... on IssueComment { id lastEditedAt } } }';
const IDS_A_QUERY = 100;

/** Any writer can edit anyone's comment. REST's `updated_at` does not tell an edit from other activity. */
export async function unedited(client: Client, comments: Comment[]): Promise<Set<Comment>> {
  const intact = new Set<string>();
  for (let start = 0; start < comments.length; start += IDS_A_QUERY) {
    const ids = comments.slice(start, start + IDS_A_QUERY).map(({ node_id }) => node_id);
    const { nodes } = await client.graphql<{ nodes: { id: string; lastEditedAt: string | null }[] }>(EDITS, { ids });
    for (const { id, lastEditedAt } of nodes) if (!lastEditedAt) intact.add(id);
  }
  return new Set(comments.filter(({ node_id }) => intact.has(node_id)));
}

/** Anyone can write our markers, so the author must be whoever this client acts as. */
async function oursAmong(client: Client, comments: Comment[]): Promise<Comment[]> {
  const marked = comments.filter(({ body = '' }) => isSummary(body) || readRecord(body));
  if (marked.length === 0) return [];
  const login = await loginOf(client);
  return marked.filter(({ user }) => user?.login === login);
}

async function repliesAmong(client: Client, ours: Comment[], comments: Comment[]): Promise<Reply[]> {
  const byId = new Map(comments.map((comment) => [comment.id, comment]));
  const found = ours.flatMap((reply) => {
    const record = readRecord(reply.body ?? '');
    return record ? [{ reply, record, asked: byId.get(record.comment ?? 0) }] : [];
  });
  const involved = found.flatMap(({ reply, asked }) => (asked ? [reply, asked] : [reply]));
  const intact = await unedited(client, involved);
  const replies = new Map<string, Reply>();
  for (const { reply, record, asked } of found) {
    const command = `${record.comment ?? `${record.kind} ${record.head}`}`;
    if (!intact.has(reply) || replies.has(command)) continue;
    replies.set(command, { record, asked: asked && intact.has(asked) ? asked : undefined });
  }
  return [...replies.values()];
}

export async function readConversation(
  client: Client,
  { owner, repo, number }: RepositoryName & { number: number },
): Promise<Conversation> {
  const query = { owner, repo, issue_number: number, per_page: 100 };
  const comments = await client.paginate(client.rest.issues.listComments, query);
  const ours = await oursAmong(client, comments);
  const posted = ours.find(({ body = '' }) => isSummary(body));
  const state = posted && readState(posted.body ?? '');
  const summary = posted && state && { ...state, at: posted.updated_at };
  return { comments, summary, replies: await repliesAmong(client, ours, comments) };
}
