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
  async function finishedRun() {
    const { check_runs } = await github.api(`commits/${head}/check-runs`);
    return check_runs.find(({ name, status }) => name === 'Pair Verify' && status === 'completed');
  }
  try {
    await github.copyBranch('main');
    await github.copyBranch('change');
    await app.healthy();
    const { number } = await github.api('pulls', { title: 'Change', head: 'change', base: 'main' });
    const run = await until('a finished check run', finishedRun);
    expect(run).toMatchObject({ conclusion: 'failure', output: { title: expect.stringContaining('NEEDS_WORK') } });

    // Only a webhook can bring a command, whereas the search for missed deliveries could have found the pull request.
    await github.api(`issues/${number}/comments`, { body: '/verify help' });
    const ours = await until('the summary and the reply', async () => {
      const comments = await github.api(`issues/${number}/comments`);
      return comments.length > 2 && comments.filter(({ user }) => user.login === APP.login);
    });
    expect(ours.map(({ body }) => body)).toEqual([
      expect.stringContaining('NEEDS_WORK'),
      expect.stringContaining('/verify dismiss'),
    ]);
  } catch (error) {
    throw new Error(`${error.message}\n${app.log()}`, { cause: error });
  } finally {
    await app.stop();
    await github.close();
  }
});
