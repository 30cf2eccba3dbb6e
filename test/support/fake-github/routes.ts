import * as z from 'zod';
import { git } from '../repository.ts';
import { ACTIONS_ROUTES } from './actions-routes.ts';
import { APP_ROUTES } from './app-routes.ts';
import { addLifeRoutes } from './life-routes.ts';
import { addReviewRoutes } from './review-routes.ts';
import { addComment, editComment, found, type Grant, type Permission, Refusal, type State } from './state.ts';

export interface Call {
  state: State;
  grant: Grant;
  params: Record<string, string>;
  query: URLSearchParams;
  body: unknown;
}

/** The permission that a route needs, at `read` for GET and at `write` otherwise. An array is served in pages. */
export type Route = [needs: Permission | undefined, answer: (call: Call) => unknown];

const comment = z.strictObject({ body: z.string().min(1).max(65_536) });

function commitOf({ gitDir }: State, ref: string, status: number) {
  try {
    return git(gitDir, 'rev-parse', '--verify', `${ref}^{commit}`);
  } catch {
    throw new Refusal(status, `No commit found for ${ref}`);
  }
}

const pullOf = ({ state, params }: Call) => found(state.pulls.find(({ number }) => `${number}` === params.number));
const commentOf = ({ state, params }: Call) => found(state.comments.find(({ id }) => `${id}` === params.id));

/** Paths are relative to the repository, but for GraphQL's. */
export const ROUTES: Record<string, Route> = {
  'POST /graphql': [
    undefined,
    ({ grant, body }) => {
      z.strictObject({ query: z.literal('query { viewer { login } }') }).parse(body);
      return { data: { viewer: { login: grant.login } } };
    },
  ],
  'GET /pulls/:number': ['pull-requests', pullOf],
  'GET /git/ref/:ref': [
    'contents',
    ({ state, params }) => ({ object: { sha: commitOf(state, `refs/${params.ref}`, 404) } }),
  ],
  'GET /issues/:number/comments': [
    'pull-requests',
    (call) => call.state.comments.filter(({ issue }) => issue === pullOf(call).number),
  ],
  'POST /issues/:number/comments': [
    'pull-requests',
    (call) => addComment(call.state, pullOf(call).number, call.grant.login, comment.parse(call.body).body),
  ],
  // As on GitHub, write permission covers other people's comments too.
  'PATCH /issues/comments/:id': [
    'pull-requests',
    (call) => editComment(commentOf(call), comment.parse(call.body).body),
  ],
  'DELETE /issues/comments/:id': [
    'pull-requests',
    (call) => void call.state.comments.splice(call.state.comments.indexOf(commentOf(call)), 1),
  ],
  ...APP_ROUTES,
  ...ACTIONS_ROUTES,
};

addLifeRoutes(ROUTES);
addReviewRoutes(ROUTES);
