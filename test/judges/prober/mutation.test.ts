import { mutation } from '../../../src/judges/prober/mutation/mutation.ts';
import { untestedLines } from '../../../src/judges/prober/untested.ts';
import { FRAMEWORKS, linked, project, testFile, withFrameworks } from '../../support/frameworks.ts';
import { type Files, manifest, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

function study(base: Files, head: Files) {
  return withContext(
    pullRequest(base, head),
    async (context) => {
      const [coverage, mutated] = await Promise.all([untestedLines(context), mutation(context)]);
      const said = ({ observations }) => observations.map(({ message }) => message);
      return {
        untested: said(coverage),
        notes: coverage.notes,
        survivors: said(mutated),
        check: mutated.checks[0].reason,
      };
    },
    withFrameworks,
  );
}

const SHOP = `const UNIT = 'kg';
let cached;
exports.fee = function fee(weight) {
  return weight >= 20 ? 9 : 4;
};
exports.label = (weight) => weight.toString().concat(UNIT);
exports.count = function count(n) {
  let steps = 0;
  for (let i = 0; i !== n; i++) steps += 1;
  return steps;
};
exports.rate = function rate() {
  if (!cached) cached = 2 * 3;
  return cached;
};
exports.unused = function unused(a) {
  const b = a + 1;
  return b;
};
`;
const TESTS = `const shop = require('../shop.js');
describe('shop', () => {
  it('warms the cache', () => { shop.rate(); });
  it('has a rate', () => assert.equal(shop.rate(), 6));
  it('charges', () => assert.deepEqual([shop.fee(3), shop.fee(30)], [4, 9]));
  it('labels', () => assert.equal(shop.label(2), '2kg'));
  it('counts', () => assert.equal(shop.count(3), 3));
  it('is red', () => assert.equal(shop.fee(20), -1));
});`;

test.each(FRAMEWORKS)(
  'under %s, constants, loops and caches are judged rightly, and a red test kills nothing',
  async (framework) => {
    const result = await study(project(framework), {
      'shop.js': SHOP,
      'test/shop.test.js': testFile(framework, TESTS),
    });
    expect(result.untested).toEqual(['No test runs the changed code on lines 17-18 of shop.js.']);
    expect(result.survivors).toEqual([
      'The tests still pass if `!cached` becomes `true` in `rate`.',
      'The tests still pass if `weight >= 20` becomes `weight > 20` in `fee`.',
    ]);
    expect(result.check).toBe('19 mutants of the changed lines: 15 killed; 2 survived; 2 reached by no passing test');
  },
);

const DOUBLE = 'exports.double = (n) => n * 2;\n';
const nodeTest = (body: string) => testFile('node:test', body);

test('a test that cannot be repeated, or that checks a snapshot, kills only what it should', async () => {
  const tests = `const { double, isBig } = require('../lib.js');
    let runs = 0;
    test('once', () => { isBig(5); expect(++runs).toBe(1); });
    test('snapshot', () => expect(double(3)).toMatchInlineSnapshot('6'));`;
  const lib = `${DOUBLE}exports.isBig = (n) => n;\n`;
  const result = await study(project('jest'), { 'lib.js': lib, 'test/lib.test.js': tests });
  expect(result.check).toBe('3 mutants of the changed lines: 2 killed; 1 survived');
  expect(result.survivors).toEqual(['The tests still pass if `n` becomes `undefined` in `isBig`.']);
});

test('code that runs in a child process with no variables is seen, and mutated', async () => {
  const body = `it('prints', () => assert.equal(\`\${require('node:child_process').execFileSync(process.execPath, ['cli.js'], { env: {} })}\`, '6\\n'));`;
  const cli = "const double = (n) => n * 2;\nconsole.log('%s', double(3));\n";
  const result = await study(project('node:test'), { 'cli.js': cli, 'test/cli.test.js': nodeTest(body) });
  expect(result).toMatchObject({ untested: [], notes: [], check: '3 mutants of the changed lines: 3 killed' });
});

test('tests of built output are followed into the source', async () => {
  const base = project('node:test', { scripts: { build: 'cp -r src dist', test: 'node --test' } });
  const body = "it('doubles', () => assert.equal(require('../dist/lib.js').double(3), 6));";
  const lib = `${DOUBLE}exports.same = (n) => n;\n`;
  const result = await study(base, { 'src/lib.js': lib, 'test/lib.test.js': nodeTest(body) });
  expect(result.untested).toEqual(['No test runs the changed code on line 2 of src/lib.js.']);
  expect(result.check).toContain('2 killed');
});

test('a file that no test loads is untested, unless a test may run it unseen', async () => {
  const body =
    "it('runs', () => require('node:vm').runInNewContext(require('node:fs').readFileSync('page.js', 'utf8')));";
  const base = { ...project('node:test'), 'page.js': '', 'test/page.test.js': nodeTest(body) };
  const result = await study(base, { 'page.js': '(() => 1)();\n', 'lib.js': DOUBLE });
  expect(result.untested).toEqual(['No test runs the changed code on line 1 of lib.js.']);
  expect(result.notes).toEqual([expect.stringContaining('not known whether tests run the changed lines of page.js')]);
});

test('nothing is claimed where instrumenting makes a test fail', async () => {
  const body = "it('is short', () => assert.equal(`${require('../lib.js').double}`, '(n) => n * 2'));";
  const result = await study(project('node:test'), { 'lib.js': DOUBLE, 'test/lib.test.js': nodeTest(body) });
  expect(result).toMatchObject({
    untested: [],
    survivors: [],
    check: 'the tests or the build fail on instrumented code',
  });
});

test('under another runner it takes a sample, and says so', async () => {
  const base = {
    'package.json': manifest({ scripts: { test: 'tape test.js' } }),
    '.github/pair-verify.yml': 'prober: { seconds: 10 }\n',
    ...linked('tape'),
  };
  const test = "require('tape')('grows', (t) => { t.ok(require('./lib.js').grow(3) === 7); t.end(); });";
  const { check } = await study(base, { 'lib.js': 'exports.grow = (n) => n * 2 + 1;\n', 'test.js': test });
  expect(check).toMatch(/^3 mutants of the changed lines: 2 killed; 1 left out of a sample/);
});

test('it stops at its time, and says how far it got', async () => {
  const base = { ...project('node:test'), '.github/pair-verify.yml': 'prober: { seconds: 0.2 }\n' };
  const body =
    "it('waits', () => new Promise((done) => setTimeout(done, 400)).then(() => require('../lib.js').double(1)));";
  const result = await study(base, { 'lib.js': DOUBLE, 'test/lib.test.js': nodeTest(body) });
  expect(result).toMatchObject({ survivors: [], check: '2 mutants of the changed lines: 2 not judged within 0.2 s' });
});

test('with no test command there is no advice', async () => {
  const result = await study({ 'package.json': manifest({}) }, { 'lib.js': DOUBLE });
  expect(result).toMatchObject({ untested: [], survivors: [], check: 'there is no test command' });
});

test('the policy can turn mutation off, and leave coverage on', async () => {
  const base = { ...project('node:test'), '.github/pair-verify.yml': 'prober: { mutate: false }\n' };
  const body = "it('loads', () => { require('../lib.js'); });";
  const result = await study(base, { 'lib.js': DOUBLE, 'test/lib.test.js': nodeTest(body) });
  expect(result).toMatchObject({ untested: [expect.stringContaining('line 1')], check: 'the policy turns it off' });
});

test('nothing is claimed where the runner died before it had run every file', async () => {
  const base = { ...project('jest'), 'test/exit.test.js': "test('exits', () => process.exit(1));" };
  const result = await study(base, { 'lib.js': DOUBLE });
  expect(result).toMatchObject({ untested: [], check: 'the tests did not run to their end' });
});

test('vitest is followed in an environment that Vite serves as it does jsdom', async () => {
  const base = {
    ...project('vitest'),
    'vitest.config.mjs': "export default { test: { environment: './page.mjs' } };",
    'page.mjs': "export default { name: 'page', transformMode: 'web', setup: () => ({ teardown() {} }) };",
  };
  const body = "it('doubles', () => assert.equal(require('../lib.js').double(3), 6));";
  const result = await study(base, { 'lib.js': DOUBLE, 'test/lib.test.js': testFile('vitest', body) });
  expect(result).toMatchObject({ untested: [], notes: [], check: '2 mutants of the changed lines: 2 killed' });
});

test('where many files reach a mutant, the last can kill it, and it survives only if all pass', async () => {
  const calls = (check: string) => `const { isBig } = require('../lib.js'); test('calls', () => { ${check} });`;
  const weak = Array.from({ length: 20 }, (_, n) => [`test/a${n}.test.js`, calls('expect(isBig(30)).toBe(true);')]);
  const base = {
    ...project('jest'),
    ...Object.fromEntries(weak),
    'test/z.test.js': calls('expect(isBig(3)).toBe(false);'),
    'lib.js': 'exports.isBig = function isBig(n) {\n  return n > 9;\n};\n',
  };
  const result = await study(base, { 'lib.js': ['n > 9', 'n >= 20'] });
  expect(result.check).toBe('4 mutants of the changed lines: 3 killed; 1 survived');
  expect(result.survivors).toEqual(['The tests still pass if `n >= 20` becomes `n > 20` in `isBig`.']);
});
