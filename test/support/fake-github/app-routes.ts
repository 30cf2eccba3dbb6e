import * as z from 'zod';
import { git } from '../repository.ts';
import type { Call } from './routes.ts';
import { type CheckRun, found, Refusal } from './state.ts';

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
const button = z.strictObject({
  label: z.string().min(1).max(20),
  description: z.string().min(1).max(40),
  identifier: z.string().min(1).max(20),
});
const created = z.strictObject({
  name: z.string(),
  head_sha: z.string().length(40),
  external_id: z.string().optional(),
  details_url: z.url().optional(),
  status: z.enum(['queued', 'in_progress', 'completed']).optional(),
  started_at: z.iso.datetime().optional(),
  completed_at: z.iso.datetime().optional(),
  conclusion: z
    .enum(['success', 'failure', 'neutral', 'cancelled', 'skipped', 'timed_out', 'action_required'])
    .optional(),
  output: z
    .strictObject({
      title: z.string(),
      summary: text(65_535),
      text: text(65_535).optional(),
      annotations: z.array(annotation).max(50).default([]),
    })
    .optional(),
  actions: z.array(button).max(3).optional(),
});
const updated = created.omit({ head_sha: true }).partial();

export const APP = { id: 4242, slug: 'pair-verify', login: 'pair-verify[bot]' };
const ACTIONS = { id: 15368, slug: 'github-actions' };

/** `history` is the fake's own: each status that the run has had, in order. */
export type AppCheckRun = CheckRun & {
  app: { id: number; slug: string };
  actions?: z.infer<typeof button>[];
  history: string[];
};

const appOf = ({ grant }: Call) => (grant.login === APP.login ? { id: APP.id, slug: APP.slug } : ACTIONS);
const runsOf = ({ state }: Call) => state.checkRuns as AppCheckRun[];
const runOf = (call: Call) => found(runsOf(call).find(({ id }) => `${id}` === call.params.id));

function save(run: AppCheckRun, { output, ...fields }: z.infer<typeof updated>) {
  const status = fields.conclusion ? 'completed' : (fields.status ?? run.status);
  const conclusion = status === 'completed' ? (fields.conclusion ?? run.conclusion) : undefined;
  if (status === 'completed' && !conclusion) throw new Refusal(422, 'A conclusion is required');
  Object.assign(run, fields, { status, conclusion });
  if (run.history.at(-1) !== status) run.history.push(status);
  if (!output) return run;
  run.annotations.push(...output.annotations);
  run.output = { title: output.title, summary: output.summary, annotations_count: run.annotations.length };
  return run;
}

function createRun(call: Call) {
  const fields = created.parse(call.body);
  try {
    git(call.state.gitDir, 'cat-file', '-e', `${fields.head_sha}^{commit}`);
  } catch {
    throw new Refusal(422, `No commit found for ${fields.head_sha}`);
  }
  const output = { title: null, summary: null, annotations_count: 0 };
  const blank = { id: ++call.state.lastId, app: appOf(call), status: 'queued', output, annotations: [], history: [] };
  runsOf(call).push(save(blank as unknown as AppCheckRun, fields));
  return runsOf(call).at(-1);
}

function updateRun(call: Call) {
  const run = runOf(call);
  if (run.app.id !== appOf(call).id) throw new Refusal(403, 'Only the app that made a check run can change it');
  return save(run, updated.parse(call.body));
}

/** Newest first. Unless the filter is `all`, a newer run hides the older ones of its name and app. */
function listRuns(call: Call) {
  const { params, query } = call;
  const fits = (name: string, value: unknown) => !query.has(name) || query.get(name) === `${value}`;
  const onCommit = runsOf(call).filter((run) => run.head_sha === params.sha);
  const isLatest = (run: AppCheckRun) =>
    run === onCommit.findLast(({ name, app }) => name === run.name && app.id === run.app.id);
  const runs = onCommit
    .filter((run) => query.get('filter') === 'all' || isLatest(run))
    .filter((run) => fits('check_name', run.name) && fits('app_id', run.app.id) && fits('status', run.status))
    .reverse();
  return { total_count: runs.length, check_runs: runs.slice(0, Number(query.get('per_page') ?? 30)) };
}

function listOpenPulls({ state, query }: Call) {
  z.literal('open').nullable().parse(query.get('state'));
  return state.pulls.filter((pull) => !pull.merged && pull.state === 'open');
}

export const APP_ROUTES = {
  'GET /pulls': ['pull-requests', listOpenPulls],
  'POST /check-runs': ['checks', createRun],
  'GET /check-runs/:id': ['checks', runOf],
  'PATCH /check-runs/:id': ['checks', updateRun],
  'GET /commits/:sha/check-runs': ['checks', listRuns],
} satisfies Record<string, ['pull-requests' | 'checks', (call: Call) => unknown]>;
