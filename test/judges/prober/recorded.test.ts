import { coverageOf } from '../../../src/judges/prober/coverage.ts';
import { renderCalls } from '../../../src/judges/prober/render.ts';
import { recordCalls } from '../../../src/judges/prober/seeds/record-calls.ts';
import { recordedSeeds, seedsIn } from '../../../src/judges/prober/seeds/recorded.ts';
import { project, testFile, withFrameworks } from '../../support/frameworks.ts';
import { pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

const callables = ['fee', 'Cart'].map((name) => ({ path: [name], arity: 1, isClass: name === 'Cart' }));
const subjects = [
  { id: 'lib.js', address: { file: 'lib.js' }, file: 'lib.js', name: 'lib', isPublic: true, callables },
];
const shown = (seeds) => seeds.map(({ probe, refused }) => `${renderCalls(probe, 'lib')}${refused ? ' throws' : ''}`);
const LIB = `exports.fee = (weight) => ({ cents: weight >= 20 ? 9 : 4 });
exports.Cart = class extends Object {
  constructor(options) { super(); }
  add(count) { if (count < 0) throw new RangeError('count'); }
  each(visit) { this.add(0); }
};
`;
const TESTS = `const { fee, Cart } = require('../lib.js');
for (const weight of [1, 2].map((n) => n * 15)) it('weighs ' + weight, () => assert.ok(fee(weight).cents));
it('fills', () => {
  const cart = new Cart({ tax: [1], get trap() { process.exit(1); } });
  assert.throws(() => cart.add(-1), RangeError);
  cart.each((item) => item);
});`;

test.each(['node:test', 'jest', 'vitest', 'mocha'] as const)('calls under %s become seeds', async (framework) => {
  const base = { ...project(framework), 'lib.js': LIB, 'test/lib.test.js': testFile(framework, TESTS) };
  await withContext(
    pullRequest(base, { 'lib.js': ['>= 20', '> 20'] }),
    async (context) => {
      const cart = 'new Cart({ tax: [1], trap: undefined })';
      expect(shown(await recordedSeeds(context, subjects)).sort()).toEqual([
        `const result1 = ${cart}; result1.add(-1) throws`,
        expect.stringMatching(/; result1\.each\(\(?item\)? => item\)$/),
        'fee(15)',
        'fee(30)',
        cart,
      ]);
      expect((await coverageOf(context)).doubtAbout('lib.js')).toBeUndefined();
    },
    withFrameworks,
  );
});

test('every line keeps its number, and code runs as before where there is no recorder', () => {
  const source =
    "function f(a) {\n'use strict'\nreturn [this, a]\n}\nfunction g(h) { function h() {} var h }\nreturn f(1)";
  const recorded = recordCalls('a.js', source);
  expect(recorded.split('\n')[5]).toBe('return f(1)');
  expect(new Function('globalThis', recorded)({})).toEqual([undefined, 1]);
});

test('seeds do not depend on the order of lines, and forged lines give no code', () => {
  const site = JSON.stringify({ file: 'lib.js', name: 'fee', role: 'function', isDefault: false, awaited: false });
  const line = (args: string) => JSON.stringify({ calls: [{ site, args }], threw: false });
  const lines = Array.from({ length: 200 }, (_, n) => line(`[${n}]`));
  const seeds = seedsIn(lines.join('\n'), subjects);
  expect(seeds).toHaveLength(60);
  expect(seedsIn(lines.reverse().join('\n'), subjects)).toEqual(seeds);
  const forged = ['{', 'null', line('[process.exit(), source("() => secret")]'), line('[1')];
  expect(shown(seedsIn(forged.join('\n'), subjects))).toEqual(['fee(undefined, () => undefined)']);
});
