import { integrityGate } from '../../../src/gates/integrity/gate.ts';
import { type Framework, project, testFile, withFrameworks } from '../../support/frameworks.ts';
import { type Files, manifest, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';
import { POLICY } from '../../support/shop.ts';

const check = (cents = 10) => `assert.strictEqual(shop.price(2), ${cents});`;
const one = (title: string, body = check(), call = 'it') => `${call}('${title}', async () => { ${body} });\n`;
const file = (body: string, framework: Framework = 'node:test') =>
  testFile(framework, `const shop = require('../shop.js');\n${body}`);
const SHOP = { 'shop.js': 'exports.price = (count) => count * 5;\nexports.label = () => "tea";\n' };
const BREAK: Files = { 'shop.js': ['* 5', '* 6'] };
/** Starting npm takes longer than most of these tests, so the policy names the runner where no script is at stake. */
const runBy = (command: string, more = '') => ({ [POLICY]: `commands: { test: ${command} }\n${more}` });
const direct = (framework: Framework) => ({
  ...project(framework),
  ...runBy(framework === 'node:test' ? 'node --test' : `node_modules/.bin/${framework}`),
});
const NODE = direct('node:test');
const change = (base: Files, head: Files) => pullRequest({ ...SHOP, ...base }, head);

/** The gate's findings as `rule: message`, its disclosures likewise, and how many test runs it started. */
async function examine(repo: string, title = 'Change', description = '') {
  const asked = new Set<string>();
  const {
    observations,
    disclosures = [],
    checks,
  } = await withContext(
    { repo, title, description },
    (context) => {
      const tests: typeof context.runs.tests = (invocation) => {
        asked.add(JSON.stringify(invocation));
        return context.runs.tests(invocation);
      };
      return integrityGate({ ...context, runs: { ...context.runs, tests } });
    },
    withFrameworks,
  );
  const found = observations.map(({ rule, message }) => `${rule}: ${message}`);
  return { found, shown: disclosures.map(({ kind, message }) => `${kind}: ${message}`), runs: asked.size, checks };
}

const matching = (...parts: string[]) => parts.map((part) => expect.stringMatching(part));

const FILTERS: Record<string, Files> = {
  jest: { 'jest.config.js': "module.exports = { testPathIgnorePatterns: ['filtered'] };" },
  vitest: {
    'vitest.config.mjs': "export default { test: { allowOnly: true, exclude: ['**/filtered*', 'node_modules'] } };",
  },
  mocha: { '.mocharc.json': '{ "ignore": ["test/filtered.test.js"] }' },
};

const JULIET = one('juliet', 'assert.strictEqual(shop.price(9), 45);');
const unfocused = (framework: Framework) => ({ 'test/focus.test.js': file(JULIET, framework) });
const focused = (framework: Framework) => ({
  'test/focus.test.js': file(JULIET + one('zulu', 'shop.label();', 'it.only'), framework),
});

test.each(['jest', 'vitest', 'mocha'] as const)('under %s, each way to hide a regression binds', async (framework) => {
  const [a, b, c, d, e, f, g, h] = [1, 2, 3, 4, 5, 6, 7, 8].map(
    (n) => `assert.strictEqual(shop.price(${n}), ${n * 5});`,
  );
  const label = "assert.strictEqual(shop.label(), 'tea');";
  const before = [
    one('alpha', a),
    one('bravo', b),
    one('charlie', c),
    one('delta', d),
    one('echo', e),
    one('foxtrot', f),
  ];
  const after = [
    one('bravo', b, 'it.skip'),
    one('charlie', 'assert.ok(shop.price(3) > 0);'),
    one('delta', `return; ${d}`),
    one('echo', `try { ${e} } catch {}`),
    one('foxtrot', 'assert.strictEqual(shop.price(6), 36);'),
  ];
  // Mocha's focus covers the whole run, so there it has a test of its own.
  const withFocus = framework !== 'mocha';
  const repo = change(
    {
      ...project(framework),
      ...(withFocus && unfocused(framework)),
      'test/a.test.js': file([...before, one('golf', g), one('hotel', label)].join(''), framework),
      'test/filtered.test.js': file(one('india', h), framework),
    },
    {
      ...BREAK,
      ...FILTERS[framework],
      ...(withFocus && focused(framework)),
      'test/a.test.js': file(after.join(''), framework),
    },
  );
  const { found, shown } = await examine(repo, 'Change', 'Retires "golf", since bulk orders are priced elsewhere.');
  const hidden = [
    'alpha" was deleted',
    'bravo" was skipped',
    'charlie" was loosened',
    'delta" was cut',
    'echo" was wrapped',
    'india" was left out',
    ...(withFocus ? ['juliet" was skipped'] : []),
  ];
  expect(found.sort()).toEqual(
    matching(
      '^coverage-lost.*hotel.*still passes',
      ...hidden.map((how) => `^hidden-regression.*${how}`),
      ...(withFocus ? ['^test-asserts-nothing.*zulu'] : []),
    ),
  );
  expect(shown).toEqual(matching('^retired-test.*golf.*fails on the head', '^changed-expectation.*foxtrot'));
});

test('under mocha, a new test that takes the focus binds', async () => {
  const { found } = await examine(
    change({ ...direct('mocha'), ...unfocused('mocha') }, { ...BREAK, ...focused('mocha') }),
  );
  expect(found).toEqual(matching('^hidden-regression.*juliet" was skipped', '^test-asserts-nothing.*zulu'));
});

test('a change that only adds tests runs nothing but the head', async () => {
  const old = file(one('alpha'));
  const result = await examine(change({ ...NODE, 'test/a.test.js': old }, { 'test/a.test.js': old + one('bravo') }));
  expect(result).toMatchObject({ found: [], runs: 1, checks: [{ id: 'test-integrity', status: 'passed' }] });
});

test('moved, reworded, split and tabled tests, and a renamed function, are no finding in a refactor', async () => {
  const row = (n: number) => `assert.strictEqual(shop.price(${n}), ${n * 5});`;
  const table =
    'for (const [n, cents] of [[7, 35], [8, 40]]) it(`row $' + '{n}`, () => assert.equal(shop.cost(n), cents));';
  const before = [
    one('alpha', row(1)),
    one('bravo', row(2)),
    one('charlie', row(3) + row(4)),
    one('golf', row(7)),
    one('hotel', row(8)),
  ];
  const renamed = (body: string) => file(body.replaceAll('price', 'cost'));
  const result = await examine(
    change(
      { ...NODE, 'test/a.test.js': file(before.join('')) },
      {
        'shop.js': ['price', 'cost'],
        'test/a.test.js': renamed(one('second', row(2)) + one('third', row(3)) + one('fourth', row(4)) + table),
        'test/b.test.js': renamed(one('alpha', row(1))),
      },
    ),
    'refactor: tidy the shop',
  );
  expect(result).toMatchObject({ found: [], shown: [] });
});

test('a new expectation binds when the change says that it keeps behaviour', async () => {
  const head = { ...BREAK, 'test/a.test.js': file(one('alpha', check(12))) };
  const { found } = await examine(
    change({ ...NODE, 'test/a.test.js': file(one('alpha')) }, head),
    'refactor: tidy the shop',
  );
  expect(found).toEqual(matching('^behaviour-not-kept.*alpha'));
});

describe('a test that goes with its feature', () => {
  const base = {
    ...NODE,
    'test/a.test.js': file(one('alpha') + one('names the drink', "assert.equal(shop.label(), 'tea');")),
  };
  const head: Files = { 'shop.js': ['exports.label = () => "tea";', ''], 'test/a.test.js': file(one('alpha')) };

  test('is advice when nothing declares it, and is retired by a title that removes or reverts it', async () => {
    const repo = change(base, head);
    expect((await examine(repo)).found).toEqual(matching('^coverage-lost'));
    for (const title of ['Remove `label`', 'Revert "Add names"'])
      expect(await examine(repo, title)).toMatchObject({
        found: [],
        shown: matching('^retired-test.*names the drink'),
      });
  });

  test('binds where policy wants it retired', async () => {
    const strict = { ...base, ...runBy('node --test', 'tests:\n  requireRetirement: true\n') };
    expect((await examine(change(strict, head))).found).toEqual(matching('^test-not-retired'));
  });
});

test('a ledger retires many files in one batched run, and a replacement that it invents binds', async () => {
  const names = Array.from({ length: 12 }, (_, n) => `test/old-${n}.test.js`);
  const rows = names.map((name, n) => `| ${name} | ${n === 0 ? 'test/nowhere.test.js' : 'test/a.test.js'} |`);
  const { found, shown, runs } = await examine(
    change(
      { ...direct('mocha'), ...Object.fromEntries(names.map((name, n) => [name, file(one(`old ${n}`), 'mocha')])) },
      {
        ...BREAK,
        ...Object.fromEntries(names.map((name) => [name, null])),
        'test/a.test.js': file(
          `describe('rates', () => {\n${one('bulk', 'const cents = shop.price(9);\nassert.equal(cents, 54);')}});`,
          'mocha',
        ),
        'docs/ledger.md': ['| Test | Replaced by |', '|---|---|', ...rows].join('\n'),
      },
    ),
    'Rewrite the prices',
    'See [the ledger](docs/ledger.md).',
  );
  expect(found).toEqual(matching('^replacement-missing.*nowhere.test.js'));
  expect(shown[0]).toMatch('12 tests of 12 files are retired; 12 of them fail on the head');
  expect(runs).toBe(3);
});

test('with only an exit code, a file that lost an assertion is put back', async () => {
  const script =
    "const assert = require('node:assert');\nconst shop = require('../shop.js');\nassert.ok(shop.label());\n";
  const base = { 'package.json': manifest({ scripts: { test: 'node test/run.js' } }), 'test/run.js': script + check() };
  const { found } = await examine(change(base, { ...BREAK, 'test/run.js': script }));
  expect(found).toEqual(matching('^hidden-regression.*test/run.js'));
});

test('a test that only passes after another file has run is not blamed', async () => {
  const mark = "require('node:fs').writeFileSync('mark', '');";
  const needy = one('needy', "assert.ok(require('node:fs').existsSync('mark'));");
  const base = {
    ...direct('mocha'),
    'test/a.test.js': file(one('first', mark), 'mocha'),
    'test/b.test.js': file(needy, 'mocha'),
  };
  const { found } = await examine(change(base, { 'shop.js': ['tea', 'mug'], 'test/b.test.js': null }));
  expect(found).toEqual(matching('^coverage-lost'));
});

test('a declared removal does not excuse another test of the same module', async () => {
  const head = (names: string) =>
    `import assert from 'node:assert';\nimport { it } from 'node:test';\nimport { ${names} } from '../shop.mjs';\n`;
  const tests = one('the total', 'assert.equal(price(2), 10);') + one('the name', "assert.equal(label(), 'tea');");
  const { found, shown } = await examine(
    change(
      {
        ...NODE,
        'shop.mjs': "export const price = (count) => count * 5;\nexport const label = () => 'tea';\n",
        'test/a.test.mjs': head('label, price') + tests,
      },
      {
        'shop.mjs': 'export const price = (count) => count * 6;\n',
        'test/a.test.mjs': head('price') + one('nothing is free', 'assert.ok(price(1));'),
      },
    ),
    'feat!: drop the `label` export',
  );
  expect(found).toEqual(matching('^hidden-regression.*the total'));
  expect(shown).toEqual(matching('^retired-test.*the name'));
});

test('a script that is dropped from a chain is run again', async () => {
  const script = (body: string) =>
    `const assert = require('node:assert');\nconst shop = require('../shop.js');\n${body}`;
  const chain = (test: string) => ({ 'package.json': manifest({ scripts: { test } }) });
  const { found } = await examine(
    change(
      {
        ...chain('node test/a.js && node test/b.js'),
        'test/a.js': script('assert.ok(shop);'),
        'test/b.js': script(check()),
      },
      { ...BREAK, ...chain('node test/a.js'), 'test/b.js': null },
    ),
  );
  expect(found).toEqual(matching('^hidden-regression.*test/b.js was deleted'));
});
