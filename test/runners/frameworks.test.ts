import { FRAMEWORKS, linked, project, testFile } from '../support/frameworks.ts';
import { manifest } from '../support/repository.ts';
import { listed, runIn } from './run.ts';

const MIXED = `describe('sum', () => {
  it('is wrong', () => assert.strictEqual(1 + 1, 3));
  it('adds', () => console.log('said by a test'));
  it('adds', () => {});
  it.skip('waits', () => {});
  describe('deep', () => { it('holds', () => {}); });
});`;
const NESTING = `it('nests', () => {
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  assert.doesNotMatch(env.NODE_OPTIONS ?? '', /test-hook/);
  const code = "require('node:test')('inner', () => { throw new Error('meant'); })";
  assert.strictEqual(require('node:child_process').spawnSync('node', ['-e', code], { env }).status, 1);
});`;
const BAILING = {
  'node:test': 'node --test --test-reporter=spec test/*.js',
  jest: 'NODE_OPTIONS=--no-deprecation jest --bail test/',
  vitest: 'vitest run --bail=1 test/',
  mocha: 'mocha --bail "test/*.js"',
};

describe.each(FRAMEWORKS)('%s', (framework) => {
  const files = {
    ...project(framework, { scripts: { test: `${BAILING[framework]} || true` } }),
    'test/a.test.js': testFile(framework, MIXED),
    'test/b.test.js': testFile(framework, "require('./not-there.cjs');"),
    'test/c.test.js': testFile(framework, NESTING),
  };

  test('gives every result, though the script bails and hides its exit code', async () => {
    const run = await runIn(files);
    expect(listed(run)).toEqual([
      'failed file test/b.test.js',
      'failed test test/a.test.js sum > is wrong',
      'passed test test/a.test.js sum > adds',
      'passed test test/a.test.js sum > adds (2)',
      'passed test test/a.test.js sum > deep > holds',
      'passed test test/c.test.js nests',
      'skipped test test/a.test.js sum > waits',
    ]);
    expect(run).toMatchObject({ exitCode: 0, runners: [framework] });
    expect(run.tests.find(({ name }) => name === 'sum > is wrong')).toMatchObject({
      line: 3,
      message: expect.stringContaining('3'),
    });
    expect(run.tests.find(({ kind }) => kind === 'file')?.message).toContain('not-there');
    expect(run.output).toContain('said by a test');
    expect(run.output).toContain('is wrong');
  });

  test('runs only the wanted file, though the script names its own, also without the sandbox', async () => {
    const run = await runIn(files, { only: ['test/c.test.js'], sandbox: false });
    expect(listed(run)).toEqual(['passed test test/c.test.js nests']);
    expect(run.output).not.toContain('said by a test');
  });

  test('blames the file whose process is killed', async () => {
    const dying = testFile(framework, "it('dies', () => process.kill(process.pid, 'SIGKILL'));");
    const run = await runIn({ ...project(framework), 'test/a.test.js': dying });
    expect(listed(run)).toContainEqual(expect.stringMatching(/^failed file/));
    expect(run.exitCode).not.toBe(0);
  });
});

test('a node:test file without tests is no passed test', async () => {
  const run = await runIn({ 'a.test.js': '' }, { run: 'node --test' });
  expect(run).toMatchObject({ exitCode: 0, runners: ['node:test'], tests: [] });
});

test('reads a node:test module that is started directly, with todos, hooks and a parent that fails by itself', async () => {
  const source = `import { test, describe, before } from 'node:test';
    test('later', { todo: true }, () => { throw new Error('not yet'); });
    test('parent', async (t) => { await t.test('child', () => {}); throw new Error('own fault'); });
    describe('hooked', () => { before(() => { throw new Error('no database'); }); });`;
  expect(listed(await runIn({ 'a.mjs': source }, { run: 'node a.mjs' }))).toEqual([
    'failed test a.mjs hooked',
    'failed test a.mjs parent',
    'passed test a.mjs parent > child',
    'skipped test a.mjs later',
  ]);
});

test('a timeout keeps the results so far and names the file that hung', async () => {
  const body = "it('quick', () => {}); it('hangs', () => new Promise(() => setInterval(() => {}, 1000)));";
  const run = await runIn({ 'a.js': testFile('node:test', body) }, { run: 'node a.js', timeoutMs: 3000 });
  expect(listed(run)).toEqual(['passed test a.js quick']);
  expect(run).toMatchObject({ timedOut: true, unfinished: ['a.js'] });
});

test('mocha tests that are focused away are skipped', async () => {
  const body = "it('left out', () => {}); it.only('chosen', () => {});";
  expect(listed(await runIn({ ...project('mocha'), 'test/a.js': body }))).toEqual([
    'passed test test/a.js chosen',
    'skipped test test/a.js left out',
  ]);
});

test('a mocha file that does not load still fails the command', async () => {
  const run = await runIn({ ...project('mocha'), 'test/a.js': '(', 'test/b.js': "it('runs', () => {});" });
  expect(listed(run)).toEqual(['failed file test/a.js', 'passed test test/b.js runs']);
  expect(run.exitCode).toBe(1);
});

test('vitest keeps the reporters of its configuration, and their JUnit report is not counted twice', async () => {
  const run = await runIn({
    ...project('vitest'),
    'vitest.config.mjs': `export default { test: { reporters: [['junit', { outputFile: 'junit.xml' }], './own.mjs'] } };`,
    'own.mjs': "export default class { onInit() { console.log('own reporter'); } }",
    'test/a.test.js': testFile('vitest', "describe('a', () => { it('b', () => {}); });"),
  });
  expect(listed(run)).toEqual(['passed test test/a.test.js a > b']);
  expect(run.output).toMatch(/own reporter[\s\S]*junit\.xml/);
});

test('reads tape through a formatter', async () => {
  const run = await runIn({
    ...linked('tape'),
    'package.json': manifest({ scripts: { test: 'tape test/*.js | wc -l' } }),
    'test/a.js': `const test = require('tape');
      test('outer', (t) => { t.test('inner', (t) => { t.equal(1, 2); t.end(); }); });
      test('fine', (t) => { t.ok(true); t.end(); });
      test.skip('later', () => {});`,
  });
  expect(listed(run)).toEqual([
    'failed test test/a.js outer > inner',
    'passed test test/a.js fine',
    'skipped test test/a.js later',
  ]);
});

test('a mocha test that passes on a retry is no crash', async () => {
  const body = "let n = 0; it('settles', function () { this.retries(2); if (n++ < 1) throw new Error('again'); });";
  expect(listed(await runIn({ ...project('mocha'), 'test/a.js': body }))).toEqual(['passed test test/a.js settles']);
});

test.each(['0.28.5', '10.0.0'])('vitest %s runs as it would without us, and its exit code counts', async (version) => {
  const run = await runIn(
    {
      'tools/vitest/package.json': manifest({ version }),
      'tools/vitest/vitest.mjs': 'console.log([process.argv.slice(2), process.env.NODE_OPTIONS]); process.exit(3);',
    },
    { run: 'node tools/vitest/vitest.mjs run', only: ['a.test.js'] },
  );
  expect(run).toMatchObject({ runners: [], exitCode: 3, output: expect.stringContaining("[ [ 'run' ], undefined ]") });
});
