import { subjectOfEvent } from '../../src/github/events.ts';
import { event } from '../support/fake-github/people.ts';

const head = 'a'.repeat(40);
const pull_request = { number: 7, state: 'open', head: { sha: head } };
const queueBranch = `gh-readonly-queue/release/1.x/pr-7-${'b'.repeat(40)}`;
const merge_group = { head_sha: head, head_ref: `refs/heads/${queueBranch}`, base_ref: 'refs/heads/release/1.x' };
const common = { owner: 'acme', repo: 'shop', head };
const PULL = { ...common, kind: 'pull', number: 7 };
const GROUP = { ...common, kind: 'group', baseBranch: 'release/1.x', queueBranch };
const run = (fields: object) => ({
  action: 'rerequested',
  check_run: { head_sha: head, pull_requests: [], ...fields },
});
const suite = (fields: object) => ({ action: 'rerequested', check_suite: { head_sha: head, ...fields } });

test.each<[string, object, object | undefined]>([
  ['pull_request', { action: 'opened', pull_request }, PULL],
  ['pull_request', { action: 'synchronize', pull_request }, PULL],
  ['pull_request', { action: 'reopened', pull_request }, PULL],
  ['pull_request', { action: 'ready_for_review', pull_request }, PULL],
  ['pull_request', { action: 'edited', pull_request, changes: { title: { from: 'x' } } }, PULL],
  ['pull_request', { action: 'edited', pull_request, changes: { body: { from: '' } } }, PULL],
  ['pull_request', { action: 'edited', pull_request, changes: { base: { ref: { from: 'x' } } } }, PULL],
  ['pull_request', { action: 'edited', pull_request, changes: {} }, undefined],
  ['pull_request', { action: 'labeled', pull_request }, undefined],
  ['pull_request', { action: 'reopened', pull_request: { ...pull_request, state: 'closed' } }, undefined],
  ['pull_request', { action: 'opened', pull_request: { number: 7, head: { sha: '--all' } } }, undefined],
  ['pull_request_target', { action: 'opened', pull_request }, undefined],
  ['pull_request_review', { action: 'submitted', pull_request, review: { state: 'approved' } }, PULL],
  ['pull_request_review', { action: 'submitted', pull_request, review: { state: 'changes_requested' } }, PULL],
  ['pull_request_review', { action: 'dismissed', pull_request, review: { state: 'dismissed' } }, PULL],
  ['pull_request_review', { action: 'submitted', pull_request, review: { state: 'commented' } }, undefined],
  ['merge_group', { action: 'checks_requested', merge_group }, GROUP],
  ['merge_group', { action: 'destroyed', merge_group }, undefined],
  ['push', { ref: 'refs/heads/main', after: head }, { ...common, kind: 'push' }],
  ['push', { ref: 'refs/tags/main', after: head }, undefined],
  ['push', { ref: 'refs/heads/main', after: '0'.repeat(40) }, undefined],
  ['check_run', run({ external_id: '7:run' }), PULL],
  ['check_run', run({ external_id: 'group:run', check_suite: { head_branch: queueBranch } }), GROUP],
  ['check_run', { ...run({ external_id: '7:run' }), action: 'completed' }, undefined],
  ['check_suite', suite({ pull_requests: [pull_request] }), PULL],
  ['check_suite', suite({ head_branch: queueBranch }), GROUP],
  ['check_suite', suite({ pull_requests: [{ number: 7, head: { sha: 'c'.repeat(40) } }] }), undefined],
  ['issue_comment', { action: 'created' }, undefined],
])('%s names its commit only where something should run (%#)', (name, payload, subject) => {
  expect(subjectOfEvent(name, event(name, payload).payload)).toEqual(subject);
});

test('a payload about no repository names nothing', () => {
  for (const payload of [null, 'text', {}]) expect(subjectOfEvent('push', payload)).toBeUndefined();
});
