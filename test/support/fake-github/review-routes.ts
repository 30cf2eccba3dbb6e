import * as z from 'zod';
import { git } from '../repository.ts';
import type { Call } from './routes.ts';
import { found, type Grant, type Permission, type Pull, Refusal, type State } from './state.ts';

type Routes = Record<string, [needs: Permission | undefined, answer: (call: Call) => unknown]>;

const draft = z.strictObject({
  path: z.string(),
  body: z.string().min(1).max(65_536),
  line: z.number().int().positive(),
  side: z.literal('RIGHT'),
  start_line: z.number().int().positive().optional(),
  start_side: z.literal('RIGHT').optional(),
});
const commitId = z.string().length(40);
const review = z.strictObject({
  commit_id: commitId,
  event: z.literal('COMMENT'),
  body: z.string().min(1),
  comments: z.array(draft),
});
const operation = z.strictObject({ query: z.string(), variables: z.record(z.string(), z.any()) });

/** A review comment, which is also the thread that it opens. */
export type ReviewComment = z.infer<typeof draft> & {
  id: number;
  pull: number;
  commit_id: string;
  login: string;
  resolved: boolean;
};

const kept = new WeakMap<State, ReviewComment[]>();

export function reviewComments(state: State) {
  if (!kept.has(state)) kept.set(state, []);
  return kept.get(state) as ReviewComment[];
}

/** GitHub takes a comment only on lines that one hunk shows. */
function checkPlace(state: State, pull: Pull, commit: string, { path, line, start_line }: z.infer<typeof draft>) {
  if (start_line !== undefined && start_line >= line)
    throw new Refusal(422, 'The start line must precede the end line');
  const range = `refs/heads/${pull.base.ref}...${commit}`;
  const patch = git(state.gitDir, '--literal-pathspecs', 'diff', '-U3', range, '--', path);
  const isShown = [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)].some(
    ([, from, count = 1]) => Number(from) <= (start_line ?? line) && line < Number(from) + Number(count),
  );
  if (!isShown) throw new Refusal(422, `Line ${line} of ${path} could not be resolved`);
}

function save({ state, grant, params }: Call, commit_id: string, drafts: z.infer<typeof draft>[]) {
  const pull = found(state.pulls.find(({ number }) => `${number}` === params.number));
  for (const one of drafts) checkPlace(state, pull, commit_id, one);
  const about = { pull: pull.number, commit_id, login: grant.login, resolved: false };
  reviewComments(state).push(...drafts.map((one) => ({ ...one, ...about, id: ++state.lastId })));
  return { id: state.lastId };
}

/** Apps and workflows are reported to need `contents: write` for it. */
const mayResolve = (grant: Grant) => grant.permissions.contents === 'write';
const forbidden = (field: string) => ({
  type: 'FORBIDDEN',
  path: [field],
  message: 'Resource not accessible by integration',
});

function threads({ state, grant }: Call, { number, after }: Record<string, unknown>) {
  if (!grant.permissions['pull-requests']) return { data: null, errors: [forbidden('repository')] };
  const pull = found(state.pulls.find((one) => one.number === number));
  const all = reviewComments(state).filter((comment) => comment.pull === number);
  const start = Number(after ?? 0);
  const nodes = all.slice(start, start + 100).map(({ id, body, login, resolved }) => ({
    id: `thread-${id}`,
    isResolved: resolved,
    viewerCanResolve: !resolved && mayResolve(grant),
    viewerCanUnresolve: resolved && mayResolve(grant),
    comments: { nodes: [{ id: `comment-${id}`, body, viewerDidAuthor: login === grant.login }] },
  }));
  const pageInfo = { hasNextPage: all.length > start + 100, endCursor: `${start + 100}` };
  const pullRequest = { headRefOid: pull.head.sha, reviewThreads: { nodes, pageInfo } };
  return { data: { viewer: { login: grant.login }, repository: { pullRequest } } };
}

function mutate({ state, grant }: Call, { query, variables }: z.infer<typeof operation>) {
  const named = (kind: string, node: string) => found(reviewComments(state).find(({ id }) => `${kind}-${id}` === node));
  const errors = [];
  for (const [, alias, name, variable] of query.matchAll(/(\w+): (\w+)\(input: \$(\w+)\)/g)) {
    const input = variables[variable];
    z.enum(['updatePullRequestReviewComment', 'resolveReviewThread', 'unresolveReviewThread']).parse(name);
    const isEdit = name === 'updatePullRequestReviewComment';
    if (grant.permissions['pull-requests'] !== 'write' || !(isEdit || mayResolve(grant))) errors.push(forbidden(alias));
    else if (isEdit) named('comment', input.pullRequestReviewCommentId).body = draft.shape.body.parse(input.body);
    else named('thread', input.threadId).resolved = name === 'resolveReviewThread';
  }
  return errors.length > 0 ? { data: {}, errors } : { data: {} };
}

/** Adds reviews with line comments, and the GraphQL operations on their threads. */
export function addReviewRoutes(routes: Routes) {
  const [needs, others] = routes['POST /graphql'];
  routes['POST /graphql'] = [
    needs,
    (call) => {
      const { query } = call.body as { query: string };
      if (query.startsWith('query ReviewThreads(')) return threads(call, operation.parse(call.body).variables);
      return query.startsWith('mutation EditThreads(') ? mutate(call, operation.parse(call.body)) : others(call);
    },
  ];
  routes['POST /pulls/:number/reviews'] = [
    'pull-requests',
    (call) => {
      const { commit_id, comments } = review.parse(call.body);
      return save(call, commit_id, comments);
    },
  ];
  routes['POST /pulls/:number/comments'] = [
    'pull-requests',
    (call) => {
      const { commit_id, ...comment } = draft.extend({ commit_id: commitId }).parse(call.body);
      return save(call, commit_id, [comment]);
    },
  ];
}
