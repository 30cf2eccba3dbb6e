import fc from 'fast-check';
import { gapBetween } from '../../../src/judges/prober/gap.ts';
import { describe as show } from '../../../src/judges/prober/inside/describe.ts';
import { readShown } from '../../../src/judges/prober/plain/shown.ts';
import { BRANCH } from '../../../src/judges/prober/protocol.ts';
import { traceBranches } from '../../../src/judges/prober/search/branches.ts';

const gap = (base: unknown, head: unknown) => gapBetween(readShown(show(base)), readShown(show(head)));

test('two values have a gap exactly when they are described differently', () => {
  const value = fc.jsonValue({ maxDepth: 3 }).filter((one) => show(one).length < 1000);
  fc.assert(
    fc.property(value, value, (base, head) => {
      expect(gap(base, base)).toBeUndefined();
      expect(gap(base, head) === undefined).toBe(show(base) === show(head));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a change to every item does not hide a mistake in one', () => {
  const found = gap(
    [
      { done: undefined, n: 1 },
      { done: undefined, n: 2 },
    ],
    [
      { done: false, n: 1, id: 7 },
      { done: false, n: 3, id: 8 },
    ],
  );
  expect([found?.path.map(({ key }) => key), found?.minor]).toEqual([[1, 'n'], false]);
  expect(gap({ done: undefined }, { done: false, id: 7 })?.minor).toBe(true);
});

test('tracing branches changes no result and no line number, even in minified code', () => {
  const source = 'return function(a,b){switch(a){case 0:return!b&&"x"}\nfor(;b>3;)b--;return a?b??1:(()=>a||b)()}';
  const table = [];
  const traced = traceBranches({ side: 'head', file: 'a.js', source, changed: new Set([2]) }, table);
  const [plain, watched] = [source, traced].map((code) => new Function(BRANCH, code)((_, condition) => condition));
  const small = fc.oneof(fc.integer({ min: 0, max: 5 }), fc.constantFrom(null, '', true));
  fc.assert(
    fc.property(small, small, (a, b) => Object.is(watched(a, b), plain(a, b))),
    { seed: 1 },
  );
  expect(traced.split('\n')).toHaveLength(2);
  expect(new Set(table.map(({ line, distance }) => `${line} ${distance}`))).toEqual(new Set(['1 near', '2 changed']));
});
