import { testsHold } from '../../../src/judges/prober/holds/holds.ts';
import { promisesNewBehaviour } from '../../../src/judges/prober/holds/promise.ts';
import { project, testFile } from '../../support/frameworks.ts';
import { type Files, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

const suite = (body: string, from = '../src/code.js') =>
  testFile('node:test', `const { isCode } = require('${from}');\n${body}`);
const trying = (title: string, code: string) => `it('${title}', () => assert.ok(isCode('${code}')));\n`;
const BASE = {
  ...project('node:test'),
  'src/code.js': "exports.isCode = (code) => code === 'SAVE';\n",
  'test/code.test.js': suite(trying('knows the code', 'SAVE')),
};
const FIX: Files = { 'src/code.js': ['code ===', 'code.toUpperCase() ==='] };
const WEAK = suite("it('ignores case', () => assert.equal(isCode('SAVE'), true));");
const hold = (head: Files, base: Files = {}) =>
  withContext({ repo: pullRequest({ ...BASE, ...base }, head), title: 'fix: codes ignore case' }, testsHold);
const quiet = (status: string, reason: RegExp) => ({
  observations: [],
  checks: [{ id: 'tests-hold', status, reason: expect.stringMatching(reason) }],
});

test.each([
  ['fix: codes ignore case', '', true],
  ['feat(cart)!: coupons', '', true],
  ['Fix the content types of uploads', '', true],
  ['cart: handle an empty list', '', true],
  ['Codes ignore case', 'Fixes #12.', true],
  ['Codes ignore case', '<!-- Fixes #12 -->', false],
  ['refactor: add a helper', '', false],
  ['perf: cache codes', 'Fixes #12.', false],
  ['fix(types): widen the code', '', false],
  ['Add missing tests for codes', '', false],
  ['Fix a typo', '', false],
  ['Fixture names', '', false],
])('"%s" with "%s" promises new behaviour: %s', (title, description, promises) => {
  expect(promisesNewBehaviour({ title, description, issues: [], specs: [] })).toBe(promises);
});

test('a fix whose new test passes without it is advice that names that test alone', async () => {
  const added = "it('ignores case', () => assert.equal(isCode('SAVE'), true));";
  const { observations } = await hold({ ...FIX, 'test/code.test.js': suite(trying('got a title', 'SAVE') + added) });
  expect(observations).toEqual([
    expect.objectContaining({
      rule: 'test-passes-without-change',
      effect: 'advice',
      path: 'test/code.test.js',
      line: 4,
      message: expect.stringContaining('test "ignores case" also passes'),
    }),
  ]);
  expect(observations[0].witness).toBeUndefined();
});

test('a new row of a table is named, and the old rows are not', async () => {
  const table = (rows: string) => ({
    'test/code.test.js': suite(`for (const c of [${rows}]) it(\`refuses \${c}\`, () => assert.ok(!isCode(c)));`),
  });
  const { observations } = await hold({ ...FIX, ...table("'a', 'b'") }, table("'a'"));
  expect(observations[0].message).toContain('test "refuses b" also');
});

test('one new test that fails without the fix is enough, also through built output', async () => {
  const base = project('node:test', { scripts: { build: 'cp -r src dist', test: 'node --test' } });
  const strong = suite(trying('takes lower case', 'save'), '../dist/code.js');
  expect(await hold({ ...FIX, 'test/weak.test.js': WEAK, 'test/strong.test.js': strong }, base)).toMatchObject(
    quiet('passed', /"takes lower case" fails without/),
  );
});

test('a changed fixture that makes an unchanged test fail holds the fix', async () => {
  const base = {
    'test/codes.json': '["SAVE"]',
    'test/all.test.js': suite("it('takes all', () => assert.ok(require('./codes.json').every(isCode)));"),
  };
  expect(await hold({ ...FIX, 'test/weak.test.js': WEAK, 'test/codes.json': '["save"]' }, base)).toMatchObject(
    quiet('passed', /"takes all" fails without/),
  );
});

test('a test that needs a package which the base lacks decides nothing', async () => {
  const head = { ...FIX, 'node_modules/helper/index.js': '', 'test/weak.test.js': `${WEAK}require('helper');\n` };
  expect(await hold(head)).toMatchObject(quiet('skipped', /need helper/));
});

test('a new test that is skipped here may be the one that holds the fix', async () => {
  const head = { ...FIX, 'test/weak.test.js': `${WEAK}it.skip('on Windows', () => assert.ok(isCode('save')));\n` };
  expect(await hold(head)).toMatchObject(quiet('skipped', /on Windows/));
});

test.each([
  ['tests', {}],
  ['comments', { 'src/code.js': ['exports', '// Exact.\nexports'] }],
  ['types', { 'src/id.ts': 'type Id = string | number;\nexport const id = (a: Id) => a as Id;\n' }],
])('a fix of %s alone is not tried', async (_, head) => {
  const base = { 'src/id.ts': 'export const id = (a: string) => a;\n' };
  expect(await hold({ ...head, 'test/weak.test.js': WEAK } as Files, base)).toMatchObject(
    quiet('skipped', /that runs/),
  );
});
