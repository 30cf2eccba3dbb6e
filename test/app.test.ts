import { jest } from '@jest/globals';
import { readState } from '../src/github/comment-state.ts';
import { freePort, type RunningApp, until } from './support/app.ts';
import { appComments, mainRuns, openAnswer, withApp } from './support/app-scene.ts';
import { delivery, deliveryOf, pullDelivery } from './support/fake-github/webhooks.ts';
import { hasPostgres, startPostgres } from './support/postgres.ts';
import { tempDir } from './support/repository.ts';

// Each test waits for several runs, one after another.
jest.setTimeout(400_000);

const red = { conclusion: 'failure', output: { title: expect.stringContaining('NEEDS_WORK') } };
const green = { conclusion: 'success', output: { title: expect.stringContaining('PASS') } };

// These run side by side, because most of their time is Octokit's pause between writes.
test.concurrent('a pull request goes from red to green, gets the pair on request, and passes the merge queue', () =>
  withApp(async ({ github, installed, start, send, verdictOn, idle }) => {
    const app = await start();
    await until('the first search for missed deliveries', () =>
      installed.calls.includes('GET /repos/acme/vault/pulls'),
    );
    const { pull, push } = openAnswer(github, 'wrong');
    expect(await send(pullDelivery('opened', pull))).toBe(200);
    expect(await verdictOn(pull.head.sha)).toMatchObject({ ...red, history: ['queued', 'in_progress', 'completed'] });
    const [summary] = appComments(github, pull);
    expect(summary.body).toContain('NEEDS_WORK');

    const before = installed.calls.length;
    await send(deliveryOf(push('right again')));
    expect(await verdictOn(pull.head.sha)).toMatchObject(green);
    await idle();
    expect(appComments(github, pull)).toMatchObject([{ id: summary.id, body: expect.stringContaining('· PASS') }]);
    expect(installed.calls.length - before).toBeLessThanOrEqual(15);

    const pairRuns = () => github.state.checkRuns.filter(({ name }) => name === 'Pair Verify / pair');
    expect(pairRuns().at(-1)).toMatchObject({ head_sha: pull.head.sha, conclusion: 'skipped' });
    const asked = github.comment(pull, 'writer', '/verify pair', 'write');
    await send(deliveryOf(asked));
    expect(await verdictOn(pull.head.sha, 2)).toMatchObject(green);
    expect(pairRuns().at(-1)).toMatchObject({ head_sha: pull.head.sha, conclusion: 'success' });
    expect(asked.comment.reactions).toEqual(['eyes']);

    const group = github.enqueue(pull);
    await send(deliveryOf(group));
    expect(await verdictOn(group.head)).toMatchObject(green);

    // Only the token that lists the repositories reaches more than one, and it can do nothing else.
    const wide = installed.minted.filter(({ repositories }) => repositories.length > 1);
    expect(wide.map(({ permissions }) => permissions)).toEqual(wide.map(() => ({ metadata: 'read' })));
    for (const { token } of installed.minted) expect(app.log()).not.toContain(token);
    expect(await app.stop('SIGTERM')).toBe(0);
  }));

test.concurrent("a fork's fault is red until a writer dismisses it, and its button reaches the fork's commit", () =>
  withApp(async ({ github, start, send, verdictOn }) => {
    const { pull } = openAnswer(github, 'wrong');
    github.fork(pull);
    await start();
    await send(pullDelivery('opened', pull));
    expect(await verdictOn(pull.head.sha)).toMatchObject(red);

    const [{ id }] = readState(appComments(github, pull)[0].body).findings;
    await send(deliveryOf(github.comment(pull, 'writer', `/verify dismiss ${id} The test is out of date`, 'write')));
    const dismissed = await verdictOn(pull.head.sha, 2);
    expect(dismissed.conclusion).toBe('success');
    expect(appComments(github, pull)[0].body).toMatch(/writer.*The test is out of date/);

    const { head_sha, external_id, actions } = dismissed;
    const press = {
      action: 'requested_action',
      check_run: { head_sha, external_id, pull_requests: [] },
      requested_action: { identifier: actions.find(({ label }) => label === 'Run pair').identifier },
      sender: { login: 'writer', type: 'User' },
    };
    await send(delivery('check_run', press));
    expect((await verdictOn(head_sha, 3)).conclusion).toBe('success');
    expect(github.state.checkRuns.at(-1)).toMatchObject({ name: 'Pair Verify / pair', conclusion: 'success' });
  }));

test.concurrent('missed, forged, repeated and late deliveries and a kill each leave one check and one comment', () =>
  withApp(async ({ github, start, send, verdictOn, idle }) => {
    const { pull, push } = openAnswer(github, 'wrong');
    const [first, opened] = [pull.head.sha, pullDelivery('opened', pull)];
    const app = await start();
    expect(await verdictOn(first)).toMatchObject(red);

    const skipped = deliveryOf(push('wrong still'));
    const between = pull.head.sha;
    const newest = deliveryOf(push('right again'));
    expect(await send(newest, 'another secret')).toBe(400);
    await idle();
    expect(mainRuns(github, pull.head.sha)).toEqual([]);

    // It dies before it learns the id of the check run that it has made.
    github.upsets.push({ route: 'POST /check-runs', first: () => app.stop('SIGKILL') });
    expect(await send(newest)).toBe(200);
    await until('the check run', () => mainRuns(github, pull.head.sha).length > 0);
    await start();
    expect(await verdictOn(pull.head.sha)).toMatchObject(green);

    for (const late of [newest, skipped, opened]) expect(await send(late)).toBe(200);
    await idle();
    expect([first, between, pull.head.sha].map((commit) => mainRuns(github, commit).length)).toEqual([1, 0, 1]);
    expect(appComments(github, pull)).toMatchObject([{ body: expect.stringContaining('· PASS') }]);
  }));

(hasPostgres ? test.concurrent : test.skip)(
  "on PostgreSQL, two workers share the queue and finish a dead one's run",
  () =>
    withApp(async ({ github, start, send, verdictOn, idle }) => {
      const postgres = await startPostgres();
      const shared = { DATABASE_URL: postgres.url, JOB_HEARTBEAT_SECONDS: '10' };
      async function startWorker(): Promise<RunningApp> {
        const port = `${await freePort()}`;
        return start({ ...shared, PORT: port, WORKER_PORT: port, DATA_DIR: tempDir(), WORKERS: '1' }, ['worker']);
      }
      try {
        const [, doomed] = await Promise.all([start({ ...shared, WORKERS: '0' }), startWorker()]);
        github.upsets.push({ route: 'PATCH /check-runs/:id', first: () => doomed.stop('SIGKILL') });
        const { pull: orphan } = openAnswer(github, 'wrong');
        await send(pullDelivery('opened', orphan));
        await until('the run to start', () => mainRuns(github, orphan.head.sha)[0]?.status === 'in_progress');

        const workers = await Promise.all([startWorker(), startWorker()]);
        const others = ['right one', 'right two'].map((answer) => openAnswer(github, answer).pull);
        const opened = others.map((pull) => pullDelivery('opened', pull));
        await Promise.all([...opened, ...opened].map((one) => send(one)));
        await verdictOn(orphan.head.sha);
        await idle();

        const pulls = [orphan, ...others];
        expect(pulls.map(({ head }) => mainRuns(github, head.sha))).toMatchObject([[red], [green], [green]]);
        expect(pulls.map((pull) => appComments(github, pull).length)).toEqual([1, 1, 1]);
        for (const worker of workers) expect(worker.log()).toContain('A run ended');
      } finally {
        await postgres.stop();
      }
    }),
);
