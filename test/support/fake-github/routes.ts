import * as z from 'zod';
import { git } from '../repository.ts';
import { APP_ROUTES } from './app-routes.ts';
import { addReviewRoutes } from './review-routes.ts';
import { type CheckRun, found, type Grant, type Permission, Refusal, type State } from './state.ts';

export interface Call {
  state: State;
  grant: Grant;
  params: Record<string, string>;
  query: URLSearchParams;
  body: unknown;
}

/** The permission that a route needs, at `read` for GET and at `write` otherwise. An array is served in pages. */
type Route = [needs: Permission | undefined, answer: (call: Call) => unknown];

const text = (limit: number) => z.string().refine((value) => value !== '' && Buffer.byteLength(value) <= limit);
const line = z.number().int().positive();
const annotation = z.strictObject({
  path: z.string().min(1),
  start_line: line,
  end_line: line,
  annotation_level: z.enum(['notice', 'warning', 'failure']),
  message: text(65_536),
  title: z.string().max(255).optional(),
});
const output = z.strictObject({
  title: z.string(),
  summary: text(65_535),
  text: text(65_535).optional(),
  annotations: z.array(annotation).max(50).default([]),
});
const checkRun = z.strictObject({
  name: z.string(),
  head_sha: z.string().length(40),
  external_id: z.string().optional(),
  status: z.enum(['queued', 'in_progress', 'completed']),
  conclusion: z
    .enum(['success', 'failure', 'neutral', 'cancelled', 'skipped', 'timed_out', 'action_required'])
    .optional(),
  output,
});
const comment = z.strictObject({ body: z.string().min(1).max(65_536) });

function commitOf({ gitDir }: State, ref: string, status: number) {
  try {
    return git(gitDir, 'rev-parse', '--verify', `${ref}^{commit}`);
  } catch {
    throw new Refusal(status, `No commit found for ${ref}`);
  }
}

function saveCheckRun(run: CheckRun, { output: sent, ...fields }: Partial<z.infer<typeof checkRun>>) {
  const saved = { ...run, ...fields };
  if (saved.status === 'completed' && !saved.conclusion) throw new Refusal(422, 'A conclusion is required');
  Object.assign(run, fields);
  if (!sent) return run;
  run.annotations.push(...sent.annotations);
  run.output = { title: sent.title, summary: sent.summary, annotations_count: run.annotations.length };
  return run;
}

const pullOf = ({ state, params }: Call) => found(state.pulls.find(({ number }) => `${number}` === params.number));
const commentOf = ({ state, params }: Call) => found(state.comments.find(({ id }) => `${id}` === params.id));
const checkRunOf = ({ state, params }: Call) => found(state.checkRuns.find(({ id }) => `${id}` === params.id));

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
    (call) => {
      const { state, grant, body } = call;
      state.comments.push({
        ...comment.parse(body),
        id: ++state.lastId,
        issue: pullOf(call).number,
        user: { login: grant.login },
      });
      return state.comments.at(-1);
    },
  ],
  // As on GitHub, write permission covers other people's comments too.
  'PATCH /issues/comments/:id': ['pull-requests', (call) => Object.assign(commentOf(call), comment.parse(call.body))],
  'DELETE /issues/comments/:id': [
    'pull-requests',
    (call) => void call.state.comments.splice(call.state.comments.indexOf(commentOf(call)), 1),
  ],
  'POST /check-runs': [
    'checks',
    ({ state, body }) => {
      const fields = checkRun.parse(body);
      commitOf(state, fields.head_sha, 422);
      state.checkRuns.push(saveCheckRun({ id: ++state.lastId, annotations: [] } as unknown as CheckRun, fields));
      return state.checkRuns.at(-1);
    },
  ],
  'GET /check-runs/:id': ['checks', checkRunOf],
  'PATCH /check-runs/:id': ['checks', (call) => saveCheckRun(checkRunOf(call), checkRun.partial().parse(call.body))],
  'GET /commits/:sha/check-runs': [
    'checks',
    ({ state, params, query }) => {
      const runs = state.checkRuns.filter((run) => run.head_sha === params.sha && run.name === query.get('check_name'));
      return { total_count: runs.length, check_runs: runs };
    },
  ],
  ...APP_ROUTES,
};

addReviewRoutes(ROUTES);
