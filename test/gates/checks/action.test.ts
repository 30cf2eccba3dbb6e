import { withGitHub } from '../../support/fake-github/index.ts';
import { runAction } from '../../support/fake-github/runner.ts';
import { pullRequest, tempDir, writeFiles } from '../../support/repository.ts';

test('the Action runs a saved file of private checks, and posts nothing of them but a name and a result', () =>
  withGitHub(async (github) => {
    const dir = tempDir();
    writeFiles(dir, { 'checks.yml': '\uFEFFchecks:\r\n  - name: hidden\r\n    run: echo hush; false\r\n' });
    const pull = github.open(pullRequest({ 'a.md': 'a' }, { 'a.md': 'b' }));
    const run = await runAction(github, pull, { inputs: { checks: `${dir}/checks.yml` } });
    expect(run.report.checks).toContainEqual(expect.objectContaining({ id: 'check:hidden', status: 'failed' }));
    expect(JSON.stringify([run, github.state.comments, github.state.checkRuns])).not.toContain('hush');
  }));
