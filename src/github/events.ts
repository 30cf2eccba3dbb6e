import * as z from 'zod';
import type { RepositoryName } from './client.ts';
import type { Subject } from './subject.ts';

const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const listedPulls = z.array(z.object({ number: z.int(), head: z.object({ sha: commit }).optional() })).nullish();
const envelope = z.object({
  action: z.string().optional(),
  repository: z.object({ name: z.string(), owner: z.object({ login: z.string() }) }),
});
const pullEvent = z.object({
  pull_request: z.object({ number: z.int(), state: z.string().optional(), head: z.object({ sha: commit }) }),
  changes: z.record(z.string(), z.unknown()).nullish(),
  review: z.object({ state: z.string() }).optional(),
});
const groupEvent = z.object({
  merge_group: z.object({ head_sha: commit, head_ref: z.string(), base_ref: z.string() }),
});
const pushEvent = z.object({ ref: z.string(), after: commit, repository: z.object({ default_branch: z.string() }) });
const suite = z.object({ head_sha: commit, head_branch: z.string().nullish(), pull_requests: listedPulls });
const suiteEvent = z.object({ check_suite: suite });
const runEvent = z.object({
  check_run: suite.extend({ external_id: z.string().nullish(), check_suite: suite.partial().optional() }),
});

const NEW_CODE = ['opened', 'synchronize', 'reopened', 'ready_for_review'];
const CONTRACT_FIELDS = ['title', 'body', 'base'];
const QUEUE_BRANCH = /^gh-readonly-queue\/(.+)\/pr-\d+-[0-9a-f]+$/;

function branchOf(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}

/** What every webhook payload about a repository has. */
export function openEnvelope(payload: unknown): { repository: RepositoryName; action: string } | undefined {
  const { data } = envelope.safeParse(payload);
  if (!data) return undefined;
  return { repository: { owner: data.repository.owner.login, repo: data.repository.name }, action: data.action ?? '' };
}

function pullSubject(repository: RepositoryName, action: string, payload: unknown): Subject | undefined {
  const { data } = pullEvent.safeParse(payload);
  if (!data || data.pull_request.state === 'closed') return undefined;
  const { pull_request: pull, changes, review } = data;
  const editsContract = action === 'edited' && CONTRACT_FIELDS.some((field) => changes?.[field]);
  const movesApproval = action === 'dismissed' || (action === 'submitted' && !/^commented$/i.test(review?.state ?? ''));
  const matters = review ? movesApproval : NEW_CODE.includes(action) || editsContract;
  return matters ? { ...repository, kind: 'pull', number: pull.number, head: pull.head.sha } : undefined;
}

function groupSubject(repository: RepositoryName, payload: unknown): Subject | undefined {
  const group = groupEvent.safeParse(payload).data?.merge_group;
  if (!group) return undefined;
  const [baseBranch, queueBranch] = [branchOf(group.base_ref), branchOf(group.head_ref)];
  return { ...repository, kind: 'group', head: group.head_sha, baseBranch, queueBranch };
}

function pushSubject(repository: RepositoryName, payload: unknown): Subject | undefined {
  const { data: push } = pushEvent.safeParse(payload);
  if (!push || push.ref !== `refs/heads/${push.repository.default_branch}`) return undefined;
  const isDeletion = /^0+$/.test(push.after);
  return isDeletion ? undefined : { ...repository, kind: 'push', head: push.after };
}

function suiteSubject(repository: RepositoryName, checks: z.infer<typeof suite> | undefined): Subject | undefined {
  if (!checks) return undefined;
  const head = checks.head_sha;
  const [queueBranch, baseBranch] = checks.head_branch?.match(QUEUE_BRANCH) ?? [];
  if (queueBranch && baseBranch) return { ...repository, kind: 'group', head, baseBranch, queueBranch };
  const pull = checks.pull_requests?.find((listed) => (listed.head?.sha ?? head) === head);
  return pull && { ...repository, kind: 'pull', number: pull.number, head };
}

/** The payload lists no pull request of a fork, so our check runs open their `external_id` with its number. */
export function checkRunSubject(repository: RepositoryName, payload: unknown): Subject | undefined {
  const run = runEvent.safeParse(payload).data?.check_run;
  if (!run) return undefined;
  const number = run.external_id?.match(/^\d{1,10}(?!\w)/)?.[0];
  if (number) return { ...repository, kind: 'pull', number: Number(number), head: run.head_sha };
  return suiteSubject(repository, { ...run, head_branch: run.check_suite?.head_branch });
}

/** The commit that an event asks about. Undefined where nothing should run. */
export function subjectOfEvent(name: string, payload: unknown): Subject | undefined {
  const opened = openEnvelope(payload);
  if (!opened) return undefined;
  const { repository, action } = opened;
  if (name === 'pull_request' || name === 'pull_request_review') return pullSubject(repository, action, payload);
  if (name === 'merge_group' && action === 'checks_requested') return groupSubject(repository, payload);
  if (name === 'push') return pushSubject(repository, payload);
  if (action !== 'rerequested') return undefined;
  if (name === 'check_run') return checkRunSubject(repository, payload);
  if (name === 'check_suite') return suiteSubject(repository, suiteEvent.safeParse(payload).data?.check_suite);
  return undefined;
}
