import { execFileSync } from 'node:child_process';
import { freePort, startApp, until } from '../support/app.ts';
import { withGitHub } from '../support/fake-github/index.ts';
import { installApp } from '../support/fake-github/installation.ts';
import { deliver, pullDelivery } from '../support/fake-github/webhooks.ts';
import { commit, pullRequest, tempDir } from '../support/repository.ts';
import { keepPrice, shop, testFile } from '../support/shop.ts';

const TESTS = 'test/slow.test.js';
const hangs = { [TESTS]: testFile({ waits: 'await new Promise((done) => setTimeout(done, 600_000));' }) };

/** The job processes of one App. */
function jobsOf(app) {
  const { pid } = JSON.parse(app.log().match(/^\{.*"Started".*$/m)[0]);
  const children = execFileSync('sh', ['-c', 'ps -o pid=,args= --ppid "$0" || true', `${pid}`], { encoding: 'utf8' });
  return [...children.matchAll(/^ *(\d+) .* job$/gm)].map(([, child]) => Number(child));
}

test('a check is finished after a drain, a newer push, a late delivery and a job that keeps crashing', () =>
  withGitHub(async (github) => {
    const installed = await installApp(github);
    const env = { ...installed.env, PORT: `${await freePort()}`, DATA_DIR: tempDir(), DRAIN_SECONDS: '0' };
    const checks = () => github.state.checkRuns.filter(({ name }) => name === 'Pair Verify');
    const states = () => checks().map(({ status, conclusion }) => conclusion ?? status);
    const clone = pullRequest(shop, { ...keepPrice, ...hangs });
    const pull = github.open(clone);
    const late = pullDelivery('opened', pull);
    let app = startApp(env);
    const send = async (delivery) => expect(await deliver(app.url, env.WEBHOOK_SECRET, delivery)).toBe(200);
    try {
      await until('the unchecked pull request to be found', () => states()[0] === 'in_progress');
      expect(await app.stop('SIGTERM')).toBe(0);

      app = startApp(env);
      await until('the run to go on', () => app.log().includes('"Started"') && jobsOf(app).length > 0);
      commit(clone, { [TESTS]: null });
      github.push(clone, pull);
      await send(pullDelivery('synchronize', pull));
      await send(late);
      await until('the verdict', () => checks()[1]?.conclusion);
      expect(states()).toEqual(['cancelled', 'success']);

      await send(pullDelivery('reopened', pull));
      await until('the last attempt', () => {
        for (const job of jobsOf(app)) process.kill(job, 'SIGKILL');
        return checks()[2]?.conclusion;
      });
      expect(states()).toEqual(['cancelled', 'success', 'failure']);
      expect(checks()[2].output.title).toContain('BLOCKED');
      expect(github.state.comments.map(({ body }) => body)).toEqual([expect.stringContaining('every attempt')]);
      expect(await (await fetch(`${app.url}/metrics`)).text()).toContain('pair_verify_errors_total{during="runs"} 5');
    } catch (error) {
      console.error(app.log());
      throw error;
    } finally {
      await app.stop();
      installed.close();
    }
  }));
