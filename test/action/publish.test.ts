import { strToU8, zipSync } from 'fflate';
import { checked } from '../../src/verdict/evidence.ts';
import { fault, reportOf } from '../report/sample.ts';
import { addRun } from '../support/fake-github/actions-routes.ts';
import { type FakeGitHub, withGitHub } from '../support/fake-github/index.ts';
import { startResultsService } from '../support/fake-github/results-service.ts';
import { runAction } from '../support/fake-github/runner.ts';
import type { Pull } from '../support/fake-github/state.ts';
import { pullRequest } from '../support/repository.ts';

function forked(github: FakeGitHub) {
  const pull = github.open(pullRequest({}, { 'a.md': 'a' }));
  github.fork(pull);
  return pull;
}

/** Ends a run of the pull request, and runs the publisher. With `report`, it must download the artifact. */
async function publish(github: FakeGitHub, pull: Pull, given: { report?: object; run?: object; bytes?: number }) {
  const service = await startResultsService();
  if (given.report) {
    service.blobs.set('zip', Buffer.from(zipSync({ 'report.json': strToU8(JSON.stringify(given.report)) })));
    const location = `${service.envFor('', '').ACTIONS_RESULTS_URL}zip`;
    github.upsets.push({ route: 'GET /actions/artifacts/:id/zip', status: 302, headers: { location } });
  }
  const artifacts = [{ id: 1, name: 'pair-verify-report-1', size_in_bytes: given.bytes ?? 1000 }];
  const source = { head_branch: 'fix', head_repository: { ...pull.head.repo, owner: { login: 'eve' } } };
  const workflow_run = { ...addRun(github.state, pull, { artifacts }), ...source, repository: { id: 1 }, ...given.run };
  const inputs = { task: 'publish', token: github.token({ actions: 'read', 'pull-requests': 'write' }) };
  return runAction(github, pull, { event: 'workflow_run', payload: { workflow_run }, inputs }).finally(service.close);
}

test.concurrent("a fork's report is one comment, with GitHub's result, no check run and no state", () =>
  withGitHub(async (github) => {
    const pull = forked(github);
    const report = reportOf([checked('test', [fault({ message: 'A test fails.' })], '')], [], pull.head.sha);
    expect(await publish(github, pull, { report })).toMatchObject({ exitCode: 0 });
    expect(github.state.comments).toMatchObject([
      { issue: pull.number, body: expect.stringContaining('A test fails') },
    ]);
    await publish(github, pull, { report: reportOf([], [], pull.head.sha) });
    expect(github.state.comments).toMatchObject([{ body: expect.stringMatching(/ failed\n.*```text\nPASS/s) }]);
    expect(github.state.comments[0].body).not.toContain('pair-verify:state');
    expect(github.state.checkRuns).toEqual([]);
  }));

test.concurrent.each([
  ['a report about another commit', { report: reportOf([]) }, 1, 'another commit'],
  ['a large artifact', { bytes: 2 ** 30 }, 1, 'larger than'],
  ['a replaced commit', { run: { head_sha: 'e'.repeat(40) } }, 0, 'not the head'],
  ["another fork's run", { run: { head_repository: { id: 9, owner: { login: 'bob' } } } }, 0, 'not the head'],
  ['a run that could post', { run: { repository: { id: 1001 } } }, 0, 'needs posting'],
])('nothing is posted for %s', (_, given, exitCode, reason) =>
  withGitHub(async (github) => {
    expect(await publish(github, forked(github), given)).toMatchObject({
      exitCode,
      log: expect.stringContaining(reason),
    });
    expect(github.state.comments).toEqual([]);
  }),
);
