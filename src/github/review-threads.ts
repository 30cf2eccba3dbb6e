import type { Client } from './client.ts';
import type { Target } from './pull-request.ts';

/** A review thread that this client's account opened. The ids are GraphQL's. */
export interface Thread {
  id: string;
  commentId: string;
  body: string;
  isResolved: boolean;
  /** The token may resolve it or, if it is resolved, reopen it. */
  mayToggle: boolean;
}

/** One request answers all three, which keeps a run within its share of the rate limit. */
export interface PullView {
  /** The login that this client acts as. */
  viewer: string;
  head: string;
  threads: Thread[];
}

export interface ThreadEdit {
  thread: Thread;
  body: string;
  resolved: boolean;
}

interface ThreadNode {
  id: string;
  isResolved: boolean;
  viewerCanResolve: boolean;
  viewerCanUnresolve: boolean;
  comments: { nodes: { id: string; body: string; viewerDidAuthor: boolean }[] };
}

interface Page {
  viewer: { login: string };
  repository: {
    pullRequest: {
      headRefOid: string;
      reviewThreads: { nodes: ThreadNode[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
    };
  };
}

const VIEW = `query ReviewThreads($owner: String!, $repo: String!, $number: Int!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      headRefOid
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id isResolved viewerCanResolve viewerCanUnresolve
          comments(first: 1) { nodes { id body viewerDidAuthor } }
        }
      }
    }
  }
}`;
const EDITS_A_REQUEST = 10;

function ourThread({ id, isResolved, viewerCanResolve, viewerCanUnresolve, comments }: ThreadNode): Thread[] {
  const [first] = comments.nodes;
  if (!first?.viewerDidAuthor) return [];
  const mayToggle = isResolved ? viewerCanUnresolve : viewerCanResolve;
  return [{ id, commentId: first.id, body: first.body, isResolved, mayToggle }];
}

export async function viewPull(client: Client, { owner, repo, number }: Target): Promise<PullView> {
  const threads: Thread[] = [];
  for (let after: string | null = null; ; ) {
    const page: Page = await client.graphql<Page>(VIEW, { owner, repo, number, after });
    const { headRefOid, reviewThreads } = page.repository.pullRequest;
    threads.push(...reviewThreads.nodes.flatMap(ourThread));
    if (!reviewThreads.pageInfo.hasNextPage) return { viewer: page.viewer.login, head: headRefOid, threads };
    after = reviewThreads.pageInfo.endCursor;
  }
}

interface Mutation {
  alias: string;
  name: string;
  input: object;
}

function mutationsOf({ thread, body, resolved }: ThreadEdit, index: number): Mutation[] {
  const input = { pullRequestReviewCommentId: thread.commentId, body };
  const edit = { alias: `edit${index}`, name: 'updatePullRequestReviewComment', input };
  if (thread.isResolved === resolved || !thread.mayToggle) return [edit];
  const name = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
  return [edit, { alias: `toggle${index}`, name, input: { threadId: thread.id } }];
}

/** GitHub may still refuse to resolve a thread. The edited comment then says all that matters. */
function onlyTogglesFailed(error: unknown): boolean {
  const { errors } = error as { errors?: { path?: string[] }[] };
  return errors?.every(({ path }) => path?.[0]?.startsWith('toggle')) ?? false;
}

/** Safe to repeat. */
export async function editThreads(client: Client, edits: ThreadEdit[]): Promise<void> {
  for (let start = 0; start < edits.length; start += EDITS_A_REQUEST) {
    const mutations = edits.slice(start, start + EDITS_A_REQUEST).flatMap(mutationsOf);
    const inputType = (name: string): string => `${name.charAt(0).toUpperCase()}${name.slice(1)}Input!`;
    const parameters = mutations.map(({ alias, name }) => `$${alias}: ${inputType(name)}`);
    const fields = mutations.map(({ alias, name }) => `${alias}: ${name}(input: $${alias}) { clientMutationId }`);
    const variables = Object.fromEntries(mutations.map(({ alias, input }) => [alias, input]));
    try {
      await client.graphql(`mutation EditThreads(${parameters.join(', ')}) { ${fields.join(' ')} }`, variables);
    } catch (error) {
      if (!onlyTogglesFailed(error)) throw error;
    }
  }
}
