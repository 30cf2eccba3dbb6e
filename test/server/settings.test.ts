import fs from 'node:fs';
import path from 'node:path';
import { operatorFor, tidyCaches } from '../../src/server/caches.ts';
import { jobEnvironment } from '../../src/server/child.ts';
import { lockFolder } from '../../src/server/lock.ts';
import { openLog } from '../../src/server/log.ts';
import { githubUrls, readSettings, refuseUnsafe, serves, settingsSchema } from '../../src/server/settings.ts';
import { unfinishedReport } from '../../src/server/unfinished.ts';
import { tempDir } from '../support/repository.ts';

const settings = (env = {}) => readSettings({ APP_ID: '1', WEBHOOK_SECRET: 'dummy', DATA_DIR: '/srv/data', ...env });

test.each([
  [undefined, false],
  [' ', false],
  ['acme-two, other', false],
  ['other, ACME\n', true],
  ['*', true],
])('with ALLOWED_ACCOUNTS %j, serving acme is %s', (ALLOWED_ACCOUNTS, served) => {
  expect(serves(settings({ ALLOWED_ACCOUNTS }), 'Acme')).toBe(served);
});

test.each([
  ['WORKERS', 'many'],
  ['JOB_HEARTBEAT_SECONDS', '9'],
  ['DATABASE_URL', 'mysql://me:hunter2@db/app'],
  ['REGISTRIES', 'registry.example'],
  ['RUN_COST_USD', '21'],
])('a wrong %s is named, and its value is not repeated', (name, value) => {
  expect(() => settings({ [name]: value })).toThrow(name);
  expect(() => settings({ [name]: value })).not.toThrow(value);
});

test('GitHub Enterprise Server has its API below its own host', () => {
  expect(githubUrls(settings({ GHE_HOST: 'git.example' })).api).toBe('https://git.example/api/v3');
  expect(githubUrls(settings({ GHE_HOST: '' })).api).toBe('https://api.github.com');
});

test.each([
  ['server', { WEBHOOK_SECRET: '' }, [], /WEBHOOK_SECRET/],
  ['worker', {}, [], /DATABASE_URL/],
  ['server', { WORKERS: '0' }, [], /nothing would ever run/],
  ['server', { DATA_DIR: '/usr/local/app/data' }, [], /could read/],
  ['server', {}, ['/usr/share/app/key.pem'], /could read/],
] as const)('a %s with %j and secrets in %j does not start', (role, env, files, message) => {
  expect(() => refuseUnsafe(role, settings(env), [...files])).toThrow(message);
});

test('data and secrets may lie where the sandbox hides them', () => {
  expect(() => refuseUnsafe('server', settings({ DATA_DIR: '/usr/src/app/data' }), ['/etc/key.pem'])).not.toThrow();
});

test('the docs explain every setting', () => {
  const page = fs.readFileSync('docs/app.md', 'utf8');
  expect(Object.keys(settingsSchema.shape).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test("a job's process gets the models' keys and none of the App's", () => {
  const kept = { PATH: '/bin', ANTHROPIC_API_KEY: 'dummy' };
  const secrets = { PRIVATE_KEY: 'a', WEBHOOK_SECRET: 'b', DATABASE_URL: 'c', PGPASSWORD: 'd' };
  expect(jobEnvironment({ ...kept, ...secrets })).toEqual(kept);
});

test('by default a job is capped, confined and kept off private networks', async () => {
  expect(await operatorFor(settings({ DATA_DIR: tempDir() }), 1)).toMatchObject({
    sandbox: true,
    variables: {},
    limits: { memoryMb: 4096, processes: 1024, diskMb: 8192, commandSeconds: 1200 },
    publicNetworkOnly: { registries: [] },
    forbidPolicyNetwork: true,
  });
});

test("each repository has its own cache, and only an idle one's is removed", async () => {
  const mine = settings({ DATA_DIR: tempDir() });
  const [idle] = [await operatorFor(mine, 1), await operatorFor(mine, 2)];
  fs.utimesSync(idle.cacheDir, 0, 0);
  await tidyCaches(mine);
  expect(fs.readdirSync(path.dirname(idle.cacheDir))).toEqual(['2']);
});

test("a run that gave no report is BLOCKED, and passes only by an admin's override", async () => {
  const reportWith = (override?) => {
    const decisions = { dismissals: [], override, isApproved: async () => false };
    return unfinishedReport('a'.repeat(40), { change: {}, options: { decisions }, askedByWriter: false }, 'it crashed');
  };
  const blocked = { verdict: 'BLOCKED', findings: [{ rule: 'run-unfinished', binding: false }] };
  expect(await reportWith()).toMatchObject({ ...blocked, conclusion: { passes: false } });
  expect(await reportWith({ by: 'admin', reason: 'outage' })).toMatchObject({
    ...blocked,
    conclusion: { passes: true },
  });
});

test('an error is logged without the payload that it carries', () => {
  const lines: string[] = [];
  const error = Object.assign(new Error('wrong signature'), { status: 400, event: { payload: 'private text' } });
  openLog('info', { write: (line) => void lines.push(line) }).error(error);
  expect(JSON.parse(lines[0]).err).toEqual({ message: 'wrong signature', status: 400, stack: error.stack });
});

test('a locked folder is refused until it is released', () => {
  const dir = tempDir();
  const unlock = lockFolder(dir);
  expect(() => lockFolder(dir)).toThrow(/Another process is using/);
  unlock();
  lockFolder(dir)();
});
