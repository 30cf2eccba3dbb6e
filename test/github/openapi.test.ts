import { withGitHub } from '../support/fake-github/index.ts';
import { checkWrite } from '../support/fake-github/openapi.ts';
import { opened } from './opened.ts';

const write = (path: string, body?: object) => () =>
  checkWrite('POST', `/api/v3/repos/acme/shop${path}`, body ? JSON.stringify(body) : '');

test.each([
  ['/issues/1/comments', { body: 'a' }, undefined],
  ['/issues/comments/1/reactions', { content: 'eyes' }, { content: 'wave' }],
  ['/check-runs', { name: 'a', head_sha: 'b' }, { name: 'a', head_sha: 'b', conclusion: 'passed' }],
  ['/pulls/1/reviews', { comments: [{ path: 'a', body: 'b' }] }, { comments: [{ path: 'a', body: 'b', lines: 1 }] }],
  ['/actions/runs/1/rerun', undefined, { enable_debug_logging: 'yes' }],
  ['/actions/runs/1/cancel', undefined, { force: true }],
])("%s takes only the bodies that GitHub's description allows", (path, right, wrong) => {
  expect(write(path, right)).not.toThrow();
  expect(write(path, wrong)).toThrow();
});

test('an installation token may ask only for permissions that exist', () => {
  const asking = (permissions: object) => () =>
    checkWrite('POST', '/api/v3/app/installations/1/access_tokens', JSON.stringify({ permissions }));
  expect(asking({ pull_requests: 'write' })).not.toThrow();
  expect(asking({ 'pull-requests': 'write' })).toThrow();
});

test('a write that the extract lacks is refused', () => {
  expect(write('/labels', { name: 'a' })).toThrow('lacks this write');
});

test('the fake checks each write that it is sent', () =>
  withGitHub(async (github) => {
    const { client, pull } = opened(github);
    const { owner, repo, number } = github.targetOf(pull);
    await expect(
      client.request(`POST /repos/${owner}/${repo}/issues/${number}/comments`, { text: 'a' }),
    ).rejects.toThrow();
    expect(github.faults.splice(0)).toEqual([expect.stringContaining('issues/create-comment: data must have')]);
  }));
