import fc from 'fast-check';
import { jointFate, shareUnits } from '../../../src/judges/prober/mutation/share.ts';

const launch = { argv: [], cwd: '', env: {} };
const unitsTaking = (times: number[]) =>
  times.map((ms, n) => ({ id: `${n}`, launch, tests: [], red: [], outside: [], steps: 0, slowestMs: ms, ms }));
const task = (site: number, ids: number[]) => ({ site, file: 'a.js', start: 0, end: 1, units: ids.map(String) });

test('every survivor faces each of its units in exactly one share', () => {
  const times = fc.array(fc.nat(9000), { minLength: 6, maxLength: 6 });
  const reached = fc.array(fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1 }));
  const property = fc.property(times, reached, fc.integer({ min: 1, max: 8 }), (ms, lists, cores) => {
    const tasks = lists.map((ids, site) => task(site, ids));
    const shares = shareUnits(tasks, unitsTaking(ms), cores);
    const pairs = (all) => all.flatMap(({ site, units }) => units.map((id) => `${site} ${id}`)).sort();
    expect(pairs(shares.flat())).toEqual(pairs(tasks));
    expect(shares.length).toBeLessThanOrEqual(cores);
  });
  fc.assert(property, { seed: 1 });
});

test('long work is split evenly, and short work stays whole', () => {
  const split = (times) => shareUnits([task(1, [0, 1, 2])], unitsTaking(times), 2).map(([own]) => own.units);
  expect(split([2000, 4000, 2000])).toEqual([['1'], ['0', '2']]);
  expect(split([20, 40, 20])).toEqual([['0', '1', '2']]);
});

test.each([
  [['confirmed', 'confirmed'], 'confirmed'],
  [['confirmed', undefined], 'survived'],
  [['confirmed', 'unjudged'], 'unjudged'],
  [[undefined, 'unjudged', 'killed'], 'killed'],
] as const)('shares that say %j give %s', (fates, joint) => {
  expect(jointFate([...fates])).toBe(joint);
});
