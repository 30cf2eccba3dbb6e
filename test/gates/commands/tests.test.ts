import { once } from 'node:events';
import http from 'node:http';
import { breakPrice, brief, keepPrice, POLICY, scripts, testFile, verifyShop } from '../../support/shop.ts';

const redTest = { 'test/old.test.js': testFile({ 'was always red': 'assert.equal(price(1), 0);' }) };

test('a test that the change breaks binds by name, even in a suite that was red', async () => {
  const report = await verifyShop(redTest, breakPrice);
  expect(brief(report)).toEqual(['NEEDS_WORK', 'test-failed', 'old-failure']);
  expect(report.findings[0]).toMatchObject({
    path: 'test/price.test.js',
    message: expect.stringContaining('"two cost ten"'),
  });
});

test('a test that was already red is advice, also after its file is renamed', async () => {
  const renamed = { 'test/old.test.js': null, 'test/renamed.test.js': redTest['test/old.test.js'] };
  expect(brief(await verifyShop(redTest, renamed))).toEqual(['PASS_WITH_ISSUES', 'old-failure']);
});

test('a new test that fails binds', async () => {
  expect(brief(await verifyShop({}, redTest))).toEqual(['NEEDS_WORK', 'test-failed']);
});

test('a test file that no longer loads binds', async () => {
  expect(brief(await verifyShop({}, { 'src/price.js': ['{\n', '{{\n'] }))).toEqual(['NEEDS_WORK', 'test-failed']);
});

test.each([
  ['on the head', ['fail', 'pass', 'pass']],
  ['on the base', ['fail', 'pass', 'fail', 'pass', 'fail']],
])('a test that is flaky %s is advice', async (_, script) => {
  // Runs share no files, so a listener of ours tells each one how to end.
  const answers = [...script];
  const server = http.createServer((_request, response) => response.end(answers.shift())).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const flaky = testFile({
    wobbles: `assert.equal(await (await fetch('http://127.0.0.1:${server.address().port}')).text(), 'pass');`,
  });
  const report = await verifyShop({ [POLICY]: 'sandbox:\n  network: true\n', 'test/flaky.test.js': flaky }, keepPrice);
  server.close();
  expect(brief(report)).toEqual(['PASS_WITH_ISSUES', 'flaky']);
});

test('a hang that the change causes binds', async () => {
  const report = await verifyShop(
    { [POLICY]: 'commands:\n  test: { timeout: 6 }\n' },
    { 'src/price.js': ['  return', '  while (count);\n  return'] },
  );
  expect(brief(report)).toEqual(['NEEDS_WORK', 'timed-out']);
});

describe('with only an exit code', () => {
  const shell = { [POLICY]: 'commands:\n  test: grep -q "[*] 5" src/price.js\n' };

  test('green on the base and red on the head binds', async () => {
    expect(brief(await verifyShop(shell, breakPrice))).toEqual(['NEEDS_WORK', 'command-failed']);
  });

  test('red on both sides could not be verified', async () => {
    expect(brief(await verifyShop({ [POLICY]: 'commands:\n  test: exit 1\n' }, keepPrice))).toEqual([
      'BLOCKED',
      'tests-unusable',
    ]);
  });
});

test('a runner that ran no test could not verify, and no test command is advice', async () => {
  expect(brief(await verifyShop({ 'test/price.test.js': testFile({}) }, keepPrice))).toEqual([
    'BLOCKED',
    'no-tests-ran',
  ]);
  expect(brief(await verifyShop(scripts({}), keepPrice))).toEqual(['PASS_WITH_ISSUES', 'no-test-command']);
});

describe("the base's test script", () => {
  test.each([{ test: 'echo fine' }, { test: 'node --test test/*.test.js || true' }, {}])(
    'still judges a change to %j',
    async (loosened) => {
      const report = await verifyShop({}, { ...breakPrice, ...scripts(loosened) });
      expect(report.verdict).toBe('NEEDS_WORK');
      expect(report.findings[0].message).toContain('two cost ten');
    },
  );

  test('gives way when the same tests run under a new one', async () => {
    const moved = {
      'test/price.test.js': null,
      'spec/price.js': testFile({ 'two cost ten': 'assert.equal(price(2), 10);' }),
    };
    expect(brief(await verifyShop({}, { ...moved, ...scripts({ test: 'node --test spec/price.js' }) }))).toEqual([
      'PASS',
    ]);
  });
});

describe('a test that lacks a service', () => {
  const body =
    "await new Promise((ok, fail) => import('node:net').then((net) => net.connect(6379, '127.0.0.1', ok).on('error', fail)));";
  const needy = { 'test/cache.test.js': testFile({ caches: body }) };

  test('leaves the code that it imports unverified, and gives the lines to add', async () => {
    const report = await verifyShop(needy, keepPrice);
    expect(brief(report)).toEqual(['BLOCKED', 'missing-service']);
    expect(report.findings[0].remedy).toContain('setup: |\n    redis-server');
  });

  test('is advice for a change elsewhere', async () => {
    expect(
      brief(await verifyShop({ ...needy, 'src/other.js': 'export default 1;\n' }, { 'src/other.js': ['1', '2'] })),
    ).toEqual(['PASS_WITH_ISSUES', 'old-failure']);
  });
});

test.each([
  ['its own runner', 'node --test test/price.test.js test/old.test.js', 'node --test test/price.test.js', {}],
  [
    'a chain',
    'node src/price.js && node old.js && node --version',
    'node src/price.js && node --version',
    { 'old.js': null },
  ],
])('a test that is retired and taken out of %s does not bind', async (_, before, after, removed) => {
  const old = {
    'test/old.test.js': testFile({ 'three cost fifteen': 'assert.equal(price(3), 15);' }),
    'old.js':
      "import assert from 'node:assert';\nimport { price } from './src/price.js';\nassert.equal(price(3), 15);\n",
  };
  const head = { ...scripts({ test: after }), ...removed, 'src/price.js': ['return', 'return count > 2 ? 9 :'] };
  const description = 'Retires `old.js` and `test/old.test.js` because bulk prices are flat now.';
  expect((await verifyShop({ ...old, ...scripts({ test: before }) }, head, { description })).verdict).toMatch(/^PASS/);
});
