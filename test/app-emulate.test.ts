import { freePort, startApp, until } from './support/app.ts';
import { answered } from './support/app-scene.ts';
import { startEmulate } from './support/emulate.ts';
import { APP } from './support/fake-github/app-routes.ts';
import { git, tempDir } from './support/repository.ts';

test("emulate's signed webhooks and installation tokens carry a pull request to its verdict", async () => {
  const clone = answered('wrong');
  const head = git(clone, 'rev-parse', 'HEAD');
  const PORT = `${await freePort()}`;
  const github = await startEmulate(clone, `http://127.0.0.1:${PORT}`);
  const app = startApp({ ...github.env, PORT, DATA_DIR: tempDir() });
  async function finishedRun(after = 0) {
    const { check_runs } = await github.api(`commits/${head}/check-runs?filter=all`);
    return check_runs.find(({ id, name, status }) => id > after && name === 'Pair Verify' && status === 'completed');
  }
  try {
    await github.copyBranch('main');
    await github.copyBranch('change');
    await app.healthy();
    const { number } = await github.api('pulls', { title: 'Change', head: 'change', base: 'main' });
    const run = await until('a finished check run', finishedRun);
    expect(run).toMatchObject({ conclusion: 'failure', output: { title: expect.stringContaining('NEEDS_WORK') } });

    // Only a webhook can bring a re-run, whereas the search for missed deliveries could have found the pull request.
    await github.api(`check-runs/${run.id}/rerequest`, {});
    expect(await until('a second check run', () => finishedRun(run.id))).toMatchObject({ conclusion: 'failure' });
    expect(await github.api(`issues/${number}/comments`)).toMatchObject([
      { user: { login: APP.login }, body: expect.stringContaining('NEEDS_WORK') },
    ]);
  } catch (error) {
    throw new Error(`${error.message}\n${app.log()}`, { cause: error });
  } finally {
    await app.stop();
    await github.close();
  }
});
