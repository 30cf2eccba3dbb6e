import { openDatabase, type Sql } from '../../src/server/database.ts';
import { receive } from '../../src/server/deliveries.ts';
import { migrationScript } from '../../src/server/migrations.ts';
import * as runs from '../../src/server/runs.ts';
import type { Services } from '../../src/server/services.ts';
import { readSettings } from '../../src/server/settings.ts';
import { costOf, reserve, settle } from '../../src/server/spending.ts';
import { grantModels } from '../../src/server/verify-run.ts';
import { tempDir } from '../support/repository.ts';

const HEAD = 'a'.repeat(40);
const settings = readSettings({
  APP_ID: '1',
  DATA_DIR: tempDir(),
  ALLOWED_ACCOUNTS: 'acme',
  PAIR_ENGINE: 'anthropic/some-model',
  DAILY_COST_USD: '4',
});
let services: Services;
let sql: Sql;

beforeAll(async () => {
  services = { settings, ...(await openDatabase(settings, console.error)) } as Services;
  sql = services.sql;
});
beforeEach(() => sql('TRUNCATE pair_verify.runs, pair_verify.spending; DELETE FROM pgboss.job'));
afterAll(() => services.close());

function task({ installation = 1, number = 1, title = 'Change', ...more } = {}) {
  return {
    place: { installation, repository: installation },
    subject: { kind: 'pull' as const, owner: 'acme', repo: 'shop', number, head: HEAD },
    assignment: { change: { title }, options: {}, askedByWriter: false, ...more },
  };
}
const add = (fields = {}) => runs.addRun(sql, crypto.randomUUID(), task(fields)) as Promise<runs.Run>;

describe('deliveries', () => {
  function event(id: string, login = 'acme', action = 'opened') {
    const repository = { id: 1, name: 'shop', owner: { login } };
    const payload = { action, repository, installation: { id: 1 }, pull_request: { number: 1, head: { sha: HEAD } } };
    return { id, name: 'pull_request', payload };
  }

  test('one id is stored once', async () => {
    const results: string[] = [];
    for (const id of ['a', 'a', 'b']) results.push(await receive(services, event(id)));
    expect(results).toEqual(['stored', 'repeated', 'stored']);
  });

  test('nothing is stored for another account, or for an event that asks for nothing', async () => {
    expect(await receive(services, event('a', 'stranger'))).toBe('refused');
    expect(await receive(services, event('b', 'acme', 'labeled'))).toBe('ignored');
    expect(await services.boss.findJobs('deliveries')).toEqual([]);
  });
});

describe('runs', () => {
  test('a run survives the migrations being applied again, with any text in it', async () => {
    const run = await add({ title: "nul \0, half a pair \ud800, '; --" });
    await sql(migrationScript());
    expect((await runs.readRun(sql, run.id))?.assignment?.change.title).toBe("nul \0, half a pair \ud800, '; --");
  });

  test('the same question joins the open run, and is asked again once that has ended', async () => {
    const first = await add();
    expect(await add()).toBeUndefined();
    expect(await runs.isSuperseded(sql, first.id)).toBe(false);
    await runs.endRun(sql, first.id, 'success');
    expect(await add()).toBeDefined();
  });

  test('another question replaces the run of its own pull request only', async () => {
    const [first, neighbour] = [await add(), await add({ number: 2 })];
    const second = await add({ title: 'Edited' });
    const replaced = await Promise.all([first, neighbour, second].map(({ id }) => runs.isSuperseded(sql, id)));
    expect(replaced).toEqual([true, false, false]);
  });

  test('an edit that is undone gets a run, since the first was replaced', async () => {
    await add();
    await add({ title: 'Edited' });
    expect(await add()).toBeDefined();
  });

  test('a run that has read the reviews is replaced by the next delivery', async () => {
    const first = await add();
    await runs.closeToRepeats(sql, first.id);
    await add();
    expect(await runs.isSuperseded(sql, first.id)).toBe(true);
  });

  test('an installation that comes late alternates with one that has a backlog', async () => {
    const added: runs.Run[] = [];
    for (const [number, installation] of [1, 1, 1, 1, 2, 2].entries()) added.push(await add({ installation, number }));
    const order = added.sort((a, b) => a.turn - b.turn).map(({ place }) => place.installation);
    expect(order).toEqual([1, 2, 1, 2, 1, 1]);
  });

  test('a run is stranded once its job is out of attempts, or once it is replaced while it waits', async () => {
    const [failed, waiting, replaced] = [await add(), await add({ number: 2 }), await add({ number: 3 })];
    const newer = await add({ number: 3, title: 'Edited' });
    for (const { id, lane } of [failed, waiting, replaced, newer]) {
      await services.boss.send('runs', null, { id, singletonKey: lane, retryLimit: 0 });
    }
    await services.boss.fail('runs', failed.id);
    expect((await runs.strandedRuns(sql)).map(({ id }) => id)).toEqual([failed.id, replaced.id]);
  });

  test("a commit is covered by its lane's last run, unless that gave no verdict", async () => {
    const { id, lane } = await add();
    expect([await runs.isCovered(sql, lane, HEAD), await runs.isCovered(sql, lane, 'other')]).toEqual([true, false]);
    await runs.endRun(sql, id, 'cancelled');
    expect(await runs.isCovered(sql, lane, HEAD)).toBe(false);
  });

  test('only old runs that have ended are forgotten', async () => {
    const [old, open] = [await add(), await add({ number: 2 })];
    await sql(`UPDATE pair_verify.runs SET created = now() - interval '8 days'`);
    const recent = await add({ number: 3 });
    for (const { id } of [old, recent]) await runs.endRun(sql, id, 'success');
    await runs.forgetRuns(sql, 7);
    const kept = await Promise.all([old, open, recent].map(async ({ id }) => Boolean(await runs.readRun(sql, id))));
    expect(kept).toEqual([false, true, true]);
  });
});

describe('spending', () => {
  const today = { installation: 1, day: '2027-01-31', usd: 2 };
  async function modelsFor(fields = {}) {
    const run = task(fields);
    return (await grantModels(services, run, run.assignment)).models;
  }

  test('runs at the same time cannot pass the cap of their installation and day', async () => {
    expect(await Promise.all([1, 2, 3].map(() => reserve(sql, today, 5)))).toEqual([true, true, false]);
    expect(await reserve(sql, { ...today, installation: 2 }, 5)).toBe(true);
    expect(await reserve(sql, { ...today, day: '2027-02-01' }, 5)).toBe(true);
    await settle(sql, today, 0.5);
    expect(await reserve(sql, today, 5)).toBe(true);
  });

  test.each([
    [{ judges: [{ costUsd: 0.25 }, { costUsd: 0.5 }] }, 0.75],
    [{ judges: [{ costUsd: 0.25 }], reused: true }, 0],
    [{ judges: [{ costUsd: null }] }, 2],
    [{ judges: [], mode: 'compare' }, 4],
  ])('a report with %j costs %d', (report, cost) => {
    expect(costOf(report as never, 2)).toBe(cost);
  });

  test('a fork gets models only when a writer asks', async () => {
    expect(await modelsFor({ keylessBecause: 'a fork' })).toEqual({ absent: expect.stringContaining('/verify') });
    expect(await modelsFor({ keylessBecause: 'a fork', askedByWriter: true })).toMatchObject({ maxCost: '2' });
  });

  test('past the cap a run gets no model, and is told why', async () => {
    expect(await modelsFor({ options: { mode: 'compare' } })).toMatchObject({ pair: 'anthropic/some-model' });
    expect(await modelsFor()).toEqual({ absent: expect.stringContaining('spending cap') });
  });
});
