import { prober } from '../../../src/judges/prober/prober.ts';
import { type Files, manifest, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

const probe = (base: Files, head: Files, title: string, description = '') =>
  withContext({ repo: pullRequest(base, head), title, description }, prober);
const rulings = ({ observations }) => [...new Set(observations.map(({ rule, effect }) => `${effect} ${rule}`))];
const binding = (evidence) => rulings(evidence).filter((ruling) => ruling.startsWith('binding'));

function library(source: string, example: string, fields = {}): Files {
  return {
    'package.json': manifest({ type: 'module', exports: './index.js', ...fields }),
    'index.js': source,
    'README.md': `\`\`\`js\nimport * as lib from 'subject';\n${example}\n\`\`\`\n`,
  };
}
const FEE = 'function fee(weight) {\n  return weight >= 20 ? 9 : 4;\n}\n';
const fees = library(`export ${FEE}`, 'lib.fee(3);');

describe('a refactor', () => {
  test.each([
    ['ESM', 'index.js', fees],
    [
      'CommonJS',
      'index.js',
      {
        'package.json': manifest({}),
        'index.js': `${FEE}exports.fee = fee;\n`,
        'README.md': "```js\nrequire('subject').fee(3);\n```\n",
      },
    ],
    [
      'unbuilt TypeScript',
      'src/fee.ts',
      {
        'package.json': manifest({ type: 'module', exports: './dist/index.js' }),
        'src/index.ts': "export { fee } from './fee.js';\n",
        'src/fee.ts': `export ${FEE.replace('(weight)', '(weight: number): number')}`,
      },
    ],
  ])('that moves a boundary binds, in %s', async (_, file, base) => {
    const { observations } = await probe(base, { [file]: ['>= 20', '> 20'] }, 'refactor: tidy');
    expect(observations[0]).toMatchObject({
      rule: 'refactor-changes-behaviour',
      effect: 'binding',
      path: file,
      line: 2,
    });
    expect(observations[0].witness).toMatchObject({
      input: expect.stringContaining('fee(20)'),
      base: 'returns 9',
      head: 'returns 4',
    });
  });

  test('that keeps behaviour has no finding, though it reads the clock and draws lots', async () => {
    const base = library(
      'export function stamp(name) {\n  return name + Date.now() + Math.random();\n}\n',
      "lib.stamp('a');",
    );
    const evidence = await probe(
      base,
      { 'index.js': ['  return name + Date.now()', '  const now = Date.now();\n  return name + now'] },
      'refactor: name the time',
    );
    expect(evidence).toMatchObject({ observations: [], checks: [{ status: 'passed' }] });
  });

  test('that starts to change its argument binds', async () => {
    const base = library('export function least(list) {\n  return [...list].sort()[0];\n}\n', 'lib.least([3, 1, 2]);');
    expect(binding(await probe(base, { 'index.js': ['[...list]', 'list'] }, 'refactor: copy less'))).toEqual([
      'binding refactor-changes-behaviour',
    ]);
  });
});

describe('a changed value', () => {
  const dearer: Files = { 'index.js': ['? 9', '? 12'] };

  test('is advice when nothing promises otherwise, and the same on every run', async () => {
    const [first, second] = [await probe(fees, dearer, 'Adjust things'), await probe(fees, dearer, 'Adjust things')];
    expect(rulings(first)).toEqual(['advice behaviour-changed']);
    expect(second.observations).toEqual(first.observations);
  });

  test('is no finding when the contract explains it and a new test reaches it', async () => {
    const tested = library(`export ${FEE}`, 'lib.fee(3);', { scripts: { test: 'node --test' } });
    const newTest =
      "import assert from 'node:assert';\nimport test from 'node:test';\nimport { fee } from './index.js';\ntest('heavy', () => assert.equal(fee(30), 12));\n";
    expect(
      rulings(await probe(tested, { ...dearer, 'fee.test.js': newTest }, 'Raise the fee for heavy parcels')),
    ).toEqual([]);
  });

  test("binds when it contradicts the head's docs, and not once they are updated", async () => {
    const documented = library(`export ${FEE}`, 'lib.fee(30);\n//=> 9');
    expect(binding(await probe(documented, dearer, 'Adjust things'))).toEqual(['binding documented-result-changed']);
    expect(binding(await probe(documented, { ...dearer, 'README.md': ['=> 9', '=> 12'] }, 'Adjust things'))).toEqual(
      [],
    );
  });
});

describe('on a documented input', () => {
  const names = library('export function greet(user) {\n  return user.name;\n}\n', "lib.greet({ name: 'A' });");
  const edit = (line: string): Files => ({ 'index.js': ['  return', `  ${line}\n  return`] });

  test('an accidental crash binds, and a deliberate throw does not', async () => {
    expect(binding(await probe(names, edit('user.title.trim();'), 'Add titles'))).toEqual(['binding new-crash']);
    expect(
      binding(await probe(names, edit("if (!user.title) throw new TypeError('no title');"), 'Add titles')),
    ).toEqual([]);
  });

  test('a hang binds', async () => {
    expect(binding(await probe(names, edit('while (!user.title);'), 'Add titles'))).toEqual(['binding new-hang']);
  });
});

describe('a published package', () => {
  const two = { 'index.js': `export ${FEE}export const VERSION = 1;\n` };
  const unexported: Files = { 'index.js': ['export function', 'function'] };

  test('must keep its exports, unless the break is declared or the package is private', async () => {
    expect(binding(await probe({ ...fees, ...two }, unexported, 'Tidy'))).toEqual(['binding export-removed']);
    const declared = await probe({ ...fees, ...two }, unexported, 'feat!: drop fee');
    expect([binding(declared), declared.disclosures?.[0].kind]).toEqual([[], 'declared-break']);
    expect(binding(await probe({ ...library('', '', { private: true }), ...two }, unexported, 'Tidy'))).toEqual([]);
  });

  test('must keep what a pattern of its exports offers and its docs name, unless the pattern is for the whole package', async () => {
    const tools = Object.fromEntries(['a', 'b', 'c', 'z'].map((name) => [`tools/${name}.js`, `export ${FEE}`]));
    const without = async (exports, example = "import 'subject/z';") =>
      binding(await probe({ ...library('', example, { exports }), ...tools }, { 'tools/z.js': null }, 'Tidy'));
    expect(await without({ './*': './tools/*.js' }, '')).toEqual([]);
    expect(await without({ './*': './tools/*.js' })).toEqual(['binding entry-point-broken']);
    expect(await without({ './*': './tools/*.js', './z': null })).toEqual([]);
    expect(await without({ './*': './*' })).toEqual([]);
  });

  test('must still load', async () => {
    const base = { 'package.json': manifest({}), 'index.js': `${FEE}exports.fee = fee;\n` };
    expect(binding(await probe(base, { 'package.json': manifest({ type: 'module' }) }, 'Housekeeping'))).toEqual([
      'binding entry-point-broken',
    ]);
  });
});

test('a file in another language is named as not examined', async () => {
  expect(await probe(fees, { 'tool.py': 'print(1)\n' }, 'Add a tool')).toMatchObject({
    checks: [{ status: 'skipped' }],
    notes: [expect.stringContaining('tool.py')],
  });
});

test("a private module's refactor binds on inputs that its tests pass through an index file", async () => {
  const base = {
    'package.json': JSON.stringify({ private: true }),
    'lib/fee.js': `${FEE}exports.fee = fee;\n`,
    'lib/index.js': "module.exports = { ...require('./fee') };\n",
    'test/a.test.js': "const { fee } = require('../lib');\nfee(3);\n",
  };
  expect(binding(await probe(base, { 'lib/fee.js': ['>= 20', '> 20'] }, 'refactor: tidy'))).toEqual([
    'binding refactor-changes-behaviour',
  ]);
});
