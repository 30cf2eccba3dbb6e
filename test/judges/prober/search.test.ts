import { prober } from '../../../src/judges/prober/prober.ts';
import { type Files, manifest, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

async function found(base: Files, head: Files, title = 'Adjust things') {
  const { observations } = await withContext({ repo: pullRequest(base, head), title }, prober);
  return observations.map(({ rule, effect, message }) => `${effect} ${rule}: ${message}`);
}

function library(source: string, example: string, more: Files = {}): Files {
  return {
    'package.json': manifest({ type: 'module', exports: './index.js' }),
    'index.js': source,
    'README.md': `\`\`\`js\nimport * as lib from 'subject';\n${example}\n\`\`\`\n`,
    '.github/pair-verify.yml': 'prober:\n  probes: 3000\n',
    ...more,
  };
}

test('finds a fault behind an option that only the source names, on text that no example has', async () => {
  const base = library(
    "export function wrap(text, options = {}) {\n  if (options.mode !== 'lines') return text;\n  return text.replaceAll('\\n', '<br>');\n}\n",
    "lib.wrap('a b');",
  );
  const [first] = await found(base, { 'index.js': ['replaceAll', 'replace'] });
  expect(first).toMatch(/behaviour-changed: wrap\(.*\\n.*mode: 'lines'/);
});

test('ranks a side effect above the new option that the change is about', async () => {
  const base = library(
    'export function price(cents, options = {}) {\n  const shown = (cents / 100).toFixed(2);\n  return shown;\n}\n',
    'lib.price(250, {});',
  );
  const head: Files = {
    'index.js': [
      '  return shown;',
      "  if (!cents) return '';\n  return options.currency ? options.currency + shown : shown;",
    ],
  };
  expect((await found(base, head, 'Add a currency option'))[0]).toMatch(/price\(0(, \{\})?\) returns '0\.00'/);
});

test('sees a state that a refused call leaves behind', async () => {
  const source = `export class Account {
  #balance = 5;
  take(amount) {
    if (!(amount <= this.#balance)) throw new Error('too much');
    this.#balance -= amount;
  }
  balance() {
    return this.#balance;
  }
}\n`;
  const base = library(source, 'const account = new lib.Account();\naccount.take(1);\naccount.balance();');
  const swapped: Files = {
    'index.js': [
      "    if (!(amount <= this.#balance)) throw new Error('too much');\n    this.#balance -= amount;",
      "    this.#balance -= amount;\n    if (!(this.#balance >= 0)) throw new Error('too much');",
    ],
  };
  expect((await found(base, swapped, 'refactor: check once'))[0]).toMatch(
    /^binding .*take\(\d+\); result1\.(take|balance)\(/,
  );
});

test('sees a callback that now comes later', async () => {
  const base = library('export function ready(done) {\n  done(1);\n}\n', 'lib.ready((value) => {});');
  const later: Files = { 'index.js': ['done(1);', 'setImmediate(done, 1);'] };
  expect((await found(base, later, 'refactor: tidy'))[0]).toMatch(/^binding .*later:\[1\]/);
});

test("an instance's changed field is advice even in a refactor", async () => {
  const base = library(
    'export class Box {\n  constructor(side) {\n    this.area = side * side;\n  }\n}\n',
    'new lib.Box(3);',
  );
  const all = await found(base, { 'index.js': ['side * side', 'side + side'] }, 'refactor: tidy');
  expect(all[0]).toMatch(/\.area returns/);
  expect(all.filter((one) => one.startsWith('binding'))).toEqual([]);
});

describe('an object in another form', () => {
  const base = library(
    "export function named(record) {\n  return Object.hasOwn(record, 'name');\n}\n",
    "lib.named({ name: 'A' });",
  );

  test('binds where the head crashes for want of a prototype', async () => {
    const head: Files = { 'index.js': ["Object.hasOwn(record, 'name')", "record.hasOwnProperty('name')"] };
    expect((await found(base, head))[0]).toMatch(/^binding new-crash: .*__proto__: null/);
  });

  test('does not bind where the examples have no object', async () => {
    const coupons = library(
      "export function off(cents, code) {\n  return code === 'A' ? 0 : cents;\n}\n",
      "lib.off(5, 'A');",
    );
    const head: Files = { 'index.js': ["code === 'A'", "String(code).toUpperCase() === 'A'"] };
    expect((await found(coupons, head, 'Ignore case')).filter((one) => one.startsWith('binding'))).toEqual([]);
  });

  test('does not bind where the head means to write to its first argument', async () => {
    const head: Files = { 'index.js': ['  return', '  record.seen = true;\n  return'] };
    expect((await found(base, head, 'Mark records as seen')).filter((one) => one.startsWith('binding'))).toEqual([]);
  });
});

test('probes the code that imports a changed dependency', async () => {
  const dependency = (dir: string, version: string, digits: number): Files => ({
    [`vendor/${dir}/package.json`]: JSON.stringify({ name: 'round', version, main: 'index.js' }),
    [`vendor/${dir}/index.js`]: `module.exports = (number) => number.toFixed(${digits});\n`,
  });
  const using = (dir: string) => JSON.stringify({ private: true, dependencies: { round: `file:vendor/${dir}` } });
  const base = {
    ...dependency('one', '1.0.0', 2),
    ...dependency('two', '2.0.0', 1),
    'package.json': using('one'),
    'lib/total.js':
      "const round = require('round');\n/** @param {number} sum */\nexports.total = (sum) => round(sum);\n",
  };
  expect((await found(base, { 'package.json': using('two') }, 'Update round'))[0]).toMatch(
    /total\(.*\) returns '.*\.\d\d'/,
  );
});

test("starts from the calls that a test's table makes", async () => {
  const base = {
    'package.json': JSON.stringify({ private: true, scripts: { test: 'node --test' } }),
    'lib/tier.js':
      "const GOLD = [...'gold'].reverse().join('');\nfunction tier({ code }) {\n  return code === GOLD ? 1 : 0;\n}\nexports.tier = tier;\n",
    'test/tier.test.js':
      "const { tier } = require('../lib/tier');\nfor (const code of ['dl' + 'o'.repeat(1) + 'g']) require('node:test')(code, () => tier({ code }));\n",
  };
  expect((await found(base, { 'lib/tier.js': ['? 1', '? 2'] }))[0]).toMatch(/tier\(\{ code: 'dlog' \}\) returns 1/);
});

test('a base that calls back without end has no behaviour to keep', async () => {
  const source =
    'export function fill(size, draw) {\n  let id = draw();\n  while (id.length !== size) id = draw();\n  return id;\n}\n';
  const base = library(source, "lib.fill(1, () => 'a');");
  const guarded: Files = { 'index.js': ['  let id', "  if (size === 0) return '';\n  let id"] };
  expect((await found(base, guarded, 'refactor: tidy')).filter((one) => one.includes('calls back'))).toEqual([]);
});
