import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { rewriteScript } from '../../src/runners/script.ts';
import { testFile } from '../support/frameworks.ts';
import { manifest, tempDir } from '../support/repository.ts';
import { listed, runIn } from './run.ts';

const PASSING = testFile('node:test', "it('holds', () => {});");

function shell(script: string) {
  const dir = tempDir();
  for (const folder of ['kit', 'sub']) fs.mkdirSync(`${dir}/${folder}`);
  const env = { ...process.env, PAIR_VERIFY_OUT: dir };
  const { status, stdout } = spawnSync('sh', ['-c', script], { cwd: dir, env, encoding: 'utf8' });
  return { status, stdout };
}

function rewritten(script: string, narrowed = false) {
  return shell(rewriteScript(script, { dir: '', narrowed }));
}

test.each([
  ['(exit 3) && echo later && (exit 4)', 3, 'later\n'],
  ['cd sub && false && basename "$PWD"', 1, 'sub\n'],
  ['cd missing && echo wrong && echo place', 2, ''],
  ['export A=1 && B=2 && echo "$A && $B"', 0, '1 && 2\n'],
  ['false && echo later || echo rescued', 0, 'later\nrescued\n'],
  ['false && exit 0', 1, ''],
  ['false && echo later && echo publish', 1, 'later\n'],
  ['(exit 5); code=$?; echo tidy; exit $code', 5, 'tidy\n'],
  ['if false && echo no; then echo no; fi', 0, ''],
  ['set -e\nfalse\necho no', 1, ''],
  ['echo a \\\n b &&\n echo c # && d', 0, 'a b\nc\n'],
])('%j exits with %i and prints %j', (script, status, stdout) => {
  expect(rewritten(script)).toEqual({ status, stdout });
});

test('a rewritten script exits as the original does', () => {
  const command = fc.constantFrom('true', 'false', '(exit 3)', 'echo "a;b" | cat', 'cd .', 'exit 4', '! true', 'A=1');
  const tail = fc.array(fc.tuple(fc.constantFrom('&&', '&&', '||', ';'), command), { maxLength: 4 });
  const keepsExitCode = fc.property(command, tail, (first, rest) => {
    const script = [first, ...rest.flat()].join(' ');
    expect(rewritten(script).status).toBe(shell(script).status);
  });
  fc.assert(keepsExitCode, { seed: 1, numRuns: 60 });
});

test('a narrowed run leaves out linters, and no other step', () => {
  expect(rewritten('eslint . && echo build && echo test', true)).toEqual({ status: 0, stdout: 'build\ntest\n' });
});

test('every step runs after a failure, and those without tests are results of their own', async () => {
  const scripts = {
    pretest: 'sh lint.sh',
    lenient: 'false',
    test: 'npm run lenient || true; echo built && npm run unit',
    unit: 'node --test',
    posttest: 'echo after',
  };
  const files = { 'package.json': manifest({ scripts }), 'lint.sh': 'echo untidy >&2; exit 3', 'a.test.js': PASSING };
  const run = await runIn(files);
  expect(listed(run)).toEqual([
    'failed step sh lint.sh',
    'passed step echo after',
    'passed step echo built',
    'passed test a.test.js holds',
  ]);
  expect(run.tests.find(({ status }) => status === 'failed')?.message).toBe('untidy');
  expect(run.exitCode).toBe(3);
});

test('workspaces give paths from the root', async () => {
  const run = await runIn({
    'package.json': manifest({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    'packages/a/package.json': manifest({ name: 'a', scripts: { test: 'false' } }),
    'packages/b/package.json': manifest({ name: 'b', scripts: { test: 'node --test' } }),
    'packages/b/b.test.js': PASSING,
  });
  expect(listed(run)).toEqual(['failed step packages/a: false', 'passed test packages/b/b.test.js holds']);
  expect(run.exitCode).toBe(1);
});

test('for an unknown tool only the exit code speaks, even if it leaves a server running', async () => {
  const run = await runIn({ 'check.sh': 'sleep 600 & echo ok 1 thing; exit 7' }, { run: 'sh check.sh' });
  expect(run).toMatchObject({ exitCode: 7, runners: [], tests: [], output: 'ok 1 thing\n' });
});

test('reads TAP from any program', async () => {
  const run = await runIn({ out: '1..2\nok 1 - a\nnot ok 2 - b\n' }, { run: 'cat out' });
  expect([run.runners, listed(run)]).toEqual([['tap'], ['failed test b', 'passed test a']]);
});

test('reads the JUnit reports that the run wrote, and never a committed one', async () => {
  const report = (name: string) => `<testsuite><testcase name="${name}"/></testsuite>`;
  const files = { 'junit.xml': report('stale'), a: report('known'), b: report('listed') };
  const run = 'cp a TEST-a.xml | cp b mine.xml';
  expect(listed(await runIn(files, { run }))).toEqual(['passed test known']);
  expect(listed(await runIn(files, { run, junit: ['mine.xml', 'junit.xml'] }))).toEqual(['passed test listed']);
});
