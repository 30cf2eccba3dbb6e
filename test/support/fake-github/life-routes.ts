import * as z from 'zod';
import { git } from '../repository.ts';
import type { Call, Route } from './routes.ts';
import { found } from './state.ts';

const BASE_PERMISSION = { admin: 'admin', maintain: 'write', write: 'write', triage: 'read', read: 'read' };
const operation = z.strictObject({ query: z.string(), variables: z.record(z.string(), z.any()) });
type Operation = z.infer<typeof operation>;

function edits({ state }: Call, { variables }: Operation) {
  const ids = z.array(z.string()).max(100).parse(variables.ids);
  const comments = ids.map((id) => found(state.comments.find(({ node_id }) => node_id === id)));
  return { data: { nodes: comments.map(({ node_id, lastEditedAt }) => ({ id: node_id, lastEditedAt })) } };
}

/** As on GitHub, a field that fails is null beside an error, and the answer is still 200. */
function linkedIssues({ state, grant }: Call, { query }: Operation) {
  const repository: Record<string, unknown> = {};
  const errors = [];
  for (const [, alias, number] of query.matchAll(/(\w+): issue\(number: (\d+)\)/g)) {
    const issue = state.issues.find((one) => one.number === Number(number));
    const type = !issue ? 'NOT_FOUND' : !grant.permissions.issues && 'FORBIDDEN';
    repository[alias] = type ? null : { title: issue?.title, body: issue?.body };
    if (type) errors.push({ type, path: ['repository', alias], message: type });
  }
  return { data: { repository }, ...(errors.length > 0 && { errors }) };
}

function mergeQueue({ state }: Call, { variables }: Operation) {
  const entries = state.queue.filter(({ pull }) => pull.base.ref === variables.branch);
  const nodes = entries.map(({ pull: { number, title, body, head, user }, head: oid }, at) => ({
    position: at + 1,
    headCommit: { oid },
    pullRequest: { number, title, body: body ?? '', headRefOid: head.sha, author: { login: user.login } },
  }));
  const ref = { target: { oid: git(state.gitDir, 'rev-parse', variables.ref) } };
  return { data: { repository: { ref, mergeQueue: { entries: { nodes } } } } };
}

const QUERIES: Record<string, typeof edits | typeof linkedIssues | typeof mergeQueue> = {
  Edits: edits,
  LinkedIssues: linkedIssues,
  MergeQueue: mergeQueue,
};

/** Adds permissions, reactions, people's reviews, linked issues and the merge queue. */
export function addLifeRoutes(routes: Record<string, Route>) {
  const [needs, others] = routes['POST /graphql'];
  routes['POST /graphql'] = [
    needs,
    (call) => {
      const answer = QUERIES[(call.body as Operation).query.match(/^query (\w+)\(/)?.[1] ?? ''];
      return answer ? answer(call, operation.parse(call.body)) : others(call);
    },
  ];
  routes['GET /collaborators/:login/permission'] = [
    undefined,
    ({ state, params }) => {
      const role = state.roles.get(params.login) ?? 'read';
      return { permission: BASE_PERMISSION[role], role_name: role };
    },
  ];
  routes['GET /pulls/:number/reviews'] = [
    'pull-requests',
    ({ state, params }) => state.reviews.filter(({ pull }) => `${pull}` === params.number),
  ];
  routes['POST /issues/comments/:id/reactions'] = [
    'pull-requests',
    ({ state, params, body }) => {
      const { content } = z.strictObject({ content: z.enum(['eyes', '+1', '-1', 'confused', 'rocket']) }).parse(body);
      const { reactions } = found(state.comments.find(({ id }) => `${id}` === params.id));
      if (!reactions.includes(content)) reactions.push(content);
      return { content };
    },
  ];
}
