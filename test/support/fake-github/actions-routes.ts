import { git } from '../repository.ts';
import type { Call } from './routes.ts';
import { found, type Pull, Refusal, type State } from './state.ts';

export interface WorkflowRun {
  id: number;
  run_attempt: number;
  event: string;
  display_title: string;
  status: string;
  conclusion: string | null;
  head_sha: string;
  head_branch?: string;
  head_repository?: { id: number };
  artifacts: { id: number; name: string; size_in_bytes: number }[];
}

const runsByState = new WeakMap<State, WorkflowRun[]>();

function runsOf(state: State) {
  if (!runsByState.has(state)) runsByState.set(state, []);
  return runsByState.get(state) as WorkflowRun[];
}

/** A failed run of `verify.yml` on the pull request's head, unless `fields` say otherwise. */
export function addRun(state: State, pull: Pull, fields: Partial<WorkflowRun> = {}) {
  const { sha, ref, repo } = pull.head as { sha: string; ref?: string; repo?: { id: number } };
  const source = { event: 'pull_request', head_sha: sha, head_branch: ref, head_repository: repo };
  const ended = { run_attempt: 1, status: 'completed', conclusion: 'failure', artifacts: [] };
  const run: WorkflowRun = {
    id: ++state.lastId,
    display_title: `Pull request ${pull.number} - ${pull.title}`,
    ...source,
    ...ended,
    ...fields,
  };
  runsOf(state).push(run);
  return run;
}

const runOf = ({ state, params }: Call) => found(runsOf(state).find(({ id }) => `${id}` === params.id));

function listRuns({ state, params, query }: Call) {
  if (params.file !== 'verify.yml') throw new Refusal(404, 'Not Found');
  const runs = runsOf(state).filter(
    (run) => run.event === query.get('event') && run.head_sha === query.get('head_sha'),
  );
  return { total_count: runs.length, workflow_runs: runs };
}

function cancel(call: Call) {
  const run = runOf(call);
  if (run.status === 'completed') throw new Refusal(409, 'Cannot cancel a workflow run that is completed.');
  Object.assign(run, { status: 'completed', conclusion: 'cancelled' });
}

function rerun(call: Call) {
  const run = runOf(call);
  if (run.status !== 'completed') throw new Refusal(403, 'This workflow is already running');
  Object.assign(run, { status: 'queued', conclusion: null, run_attempt: run.run_attempt + 1 });
}

function listArtifacts(call: Call) {
  const artifacts = runOf(call).artifacts.filter(({ name }) => name === call.query.get('name'));
  return { total_count: artifacts.length, artifacts };
}

function readContents({ state, params: { path }, query }: Call) {
  const ask = (...args: string[]) => git(state.gitDir, ...args);
  const [, type, oid] = ask('ls-tree', `${query.get('ref')}`, path).split(/\s/);
  if (found(type) === 'blob') return { path, content: Buffer.from(ask('show', oid)).toString('base64') };
  const names = ask('ls-tree', '--name-only', oid).split('\n');
  return names.map((name) => ({ path: `${path}/${name}` }));
}

export const ACTIONS_ROUTES = {
  'GET /actions/workflows/:file/runs': ['actions', listRuns],
  'POST /actions/runs/:id/cancel': ['actions', cancel],
  'POST /actions/runs/:id/rerun': ['actions', rerun],
  'GET /actions/runs/:id/artifacts': ['actions', listArtifacts],
  // GitHub redirects to the bytes, which a test arranges with an upset.
  'GET /actions/artifacts/:id/zip': ['actions', () => found(undefined)],
  'GET /contents/:path': ['contents', readContents],
} satisfies Record<string, ['actions' | 'contents', (call: Call) => unknown]>;
