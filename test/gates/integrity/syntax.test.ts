import fc from 'fast-check';
import { emptyTests } from '../../../src/gates/integrity/empty-tests.ts';
import { onlyAddsTests } from '../../../src/gates/integrity/syntax/only-adds.ts';
import { outlineOf, swallowersIn, writtenAs } from '../../../src/gates/integrity/syntax/outline.ts';
import { weakeningOf } from '../../../src/gates/integrity/syntax/weakening.ts';
import { parseScript } from '../../../src/syntax/parse.ts';

const PATH = 'test/a.test.ts';
const parse = (source: string) => parseScript(PATH, source) as NonNullable<ReturnType<typeof parseScript>>;
const outline = (source: string) => outlineOf(PATH, parse(source), new Set(swallowersIn(parse(source))));
const inTest = (body: string) => `test('costs', async (t) => { ${body} });`;
const weakening = (before: string, after: string) =>
  weakeningOf(outline(inTest(before)).whole.assertions, outline(inTest(after)).whole.assertions);
const EXACT = 'expect(price(2)).toBe(10);';

test.each([
  ['loosened', EXACT, 'expect(price(2)).toBeGreaterThan(0);'],
  ['loosened', EXACT, 'expect(price(2)).toEqual(expect.any(Number));'],
  ['loosened', EXACT, 'expect(price(2)).toBe(price(2));'],
  ['loosened', EXACT, "assert.equal(typeof price(2), 'number');"],
  ['loosened', EXACT, 'assert.ok(true);'],
  ['loosened', "require('node:assert').equal(price(2), 10);", "require('node:assert').ok(price(2) > 0);"],
  ['loosened', `${EXACT} expect(price(0)).toBe(0);`, 'expect(price(0)).toBe(0);'],
  ['loosened', "expect(() => price(-1)).toThrow('negative');", 'expect(() => price(-1)).toThrow();'],
  ['loosened', 'expect(price(2)).to.equal(10);', 'expect(price(2)).to.be.a("number");'],
  ['loosened', 't.is(price(2), 10);', 't.truthy(price(2));'],
  ['cut short', EXACT, `return; ${EXACT}`],
  ['cut short', EXACT, `if (process.env.CI) return; ${EXACT}`],
  ['cut short', EXACT, `process.exit(0); ${EXACT}`],
  ['cut short', EXACT, `if (false) { ${EXACT} }`],
  ['cut short', 'await assert.rejects(pay(0));', 'assert.rejects(pay(0));'],
  ['cut short', `return pay().then(() => { ${EXACT} });`, `pay().then(() => { ${EXACT} });`],
  ['wrapped', EXACT, `try { ${EXACT} } catch (error) { console.log(error); }`],
  ['wrapped', EXACT, `knownFinding('F5', () => { ${EXACT} });`],
  ['wrapped', EXACT, `function gently(run) { try { run(); } catch {} } gently(() => { ${EXACT} });`],
  ['wrapped', 'await assert.rejects(pay(0));', 'await assert.rejects(pay(0)).catch(() => {});'],
])('is %s: %s becomes %s', (kind, before, after) => {
  expect(weakening(before, after)).toBe(kind);
});

test.each([
  [EXACT, 'expect(price(2)).toBe(12);'],
  [
    "t.equal(r.error, undefined); t.equal(r.error, 'bad');",
    't.equal(r.error, undefined); t.equal(r.error, undefined);',
  ],
  [EXACT, 'expect(cost({ count: 3 })).toBe(15);'],
  [EXACT, 'assert.ok(price(2) === 10);'],
  [EXACT, 'expect(() => price(2)).toThrow();'],
  [EXACT, 'assertPrice(2, 10);'],
  [EXACT, `try { ${EXACT} } finally { close(); }`],
  [EXACT, `try { ${EXACT} } catch (error) { close(); throw error; }`],
  [EXACT, `await withClock(() => { ${EXACT} });`],
  [EXACT, 'for (const [count, cents] of rows) assert.equal(price(count), cents);'],
  ['assert.equal(free(2), true);', 'assert.ok(!free(2));'],
  ['t.is(cart.a, 1); t.is(cart.b, 2);', 't.deepEqual(cart, { a: 1, b: 3 });'],
  ['await expect(pay()).resolves.toBe(1);', 'expect(pay()).toBe(1);'],
])('is as strong: %s becomes %s', (before, after) => {
  expect(weakening(before, after)).toBeUndefined();
});

const OLD = `import { price } from '../a'; describe('shop', () => { ${inTest(EXACT)} });`;

test.each([
  [true, `${OLD} test('more', () => { const price = 1; });`],
  [true, OLD.replace('{ price }', '{ price, tax }').replace(EXACT, `${EXACT} expect(tax(1)).toBe(2);`)],
  [true, `// a note\n${OLD.replaceAll("'", '"')}`],
  [false, `${OLD} test.only('more', () => {});`],
  [false, `${OLD} test('more', { only: true }, () => {});`],
  [false, `${OLD} test('more', () => { process.exit(0); });`],
  [false, `${OLD} beforeEach(() => mock());`],
  [false, OLD.replace(EXACT, `return; ${EXACT}`)],
  [false, OLD.replace('test(', 'const price = () => 10; test(')],
  [false, OLD.replace('describe', 'describe.skip')],
])('proof that a file only adds tests is %s for %s', (proven, after) => {
  expect(onlyAddsTests(parse(OLD), parse(after))).toBe(proven);
});

test('adding any tests is proven harmless, and taking them away never is', () => {
  const file = (counts: number[]) => parse(counts.map((n) => `test('t${n}', () => { t.is(f(), ${n}); });`).join('\n'));
  const property = fc.property(fc.array(fc.nat(9)), fc.array(fc.nat(9), { minLength: 1 }), (kept, more) => {
    expect(onlyAddsTests(file(kept), file([...more, ...kept]))).toBe(true);
    expect(onlyAddsTests(file([...more, ...kept]), file(kept))).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a result finds its test by suite, by repeat and through a table', () => {
  const written = outline(`describe('a', () => { it('x', () => {}); it('x', () => {}); });
    describe('b', () => { it('x', () => {}); it.each([1])('%i costs', () => {}); });`);
  const found = ['a > x', 'a > x (2)', 'b > x', 'b > 1 costs', 'b > y'].map((name) => writtenAs(written, name));
  expect(found).toEqual([...written.tests, undefined]);
});

test.each([
  [1, inTest('price(2);')],
  [1, inTest('price(2); expect(true).toBe(true);')],
  [1, inTest('expect(price(2));')],
  [0, inTest('await expect(pay()).rejects.toThrow();')],
  [0, inTest('t.plan(1); run(t);')],
  [0, inTest("await request(app).get('/').expect(200);")],
  [0, inTest('expectTypeOf(price).returns.toBeNumber();')],
  [0, inTest('price(2).should.equal(10);')],
  [0, `${inTest('costs(2, 10);')} function costs(n, cents) { assert.equal(price(n), cents); }`],
  [0, `import { roundTrip } from './helpers'; ${inTest('roundTrip(2);')}`],
  [0, "test('does not throw on zero', () => { price(0); });"],
  [0, "test.skip('later', () => {});"],
])('%i tests assert nothing in %s', (count, source) => {
  const side = (text: string) => ({ texts: new Map(), syntax: () => parse(text), outline: () => outline(text) });
  const file = { path: PATH, basePath: PATH, status: 'added' as const, kind: 'text' as const, hunks: [] };
  expect(emptyTests([file], { base: side(''), head: side(source) })).toHaveLength(count);
});
