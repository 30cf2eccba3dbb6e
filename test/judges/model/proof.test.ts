import fc from 'fast-check';
import { ANSWERS, parseAnswer } from '../../../src/judges/model/answers.ts';
import { findQuote } from '../../../src/judges/model/quotes.ts';
import { standingOf } from '../../../src/proof/witness.ts';
import { scriptedJudge, UPHELD } from '../../support/scripted-judge.ts';
import { brief } from '../../support/shop.ts';
import { finds, judged, TRUE_FINDING, witness } from './subject.ts';

test('a true finding binds, at the line of its quote, with what the head really gave', async () => {
  const primary = scriptedJudge('a', finds());
  const report = await judged({ primary });
  expect(brief(report)).toEqual(['NEEDS_WORK', 'model-regression']);
  expect(report.findings[0]).toMatchObject({
    line: 1,
    source: 'primary',
    witness: { head: expect.stringContaining('4 == 9') },
  });
  expect(report.judges).toMatchObject([{ seat: 'primary', engine: 'a', calls: 2, inputTokens: 200, costUsd: 1 }]);
  expect(primary.tasks()).toEqual(['review', 'examine']);
});

test('an invented quote is dropped and counted', async () => {
  const report = await judged({ primary: scriptedJudge('a', finds({ quote: 'if [ "$1" -lt 20 ];' })) });
  expect(report).toMatchObject({ verdict: 'PASS', judges: [{ dropped: 1 }] });
});

test.each([
  ['a witness that passes', { witness: witness('assert.equal(fee(21), 9);') }, 'passes on the head'],
  ['one that fails on the base too', { witness: witness('assert.equal(fee(1), 0);') }, 'fails on the base too'],
  [
    'one that only exits 1',
    { witness: witness('process.exit(fee(20) === 9 ? 0 : 1);') },
    'did not fail by an assertion',
  ],
  ['one that rewrites the code', { witness: witness('', 'fee.sh') }, 'could not be used'],
  ['one that leaves the repository', { witness: witness('', '../w.cjs') }, 'could not be used'],
  [
    'a promise that nobody made',
    { kind: 'broken-promise', clause: 'Heavy parcels pay nine' },
    'does not hold the words',
  ],
  [
    'a promise with a typo',
    { kind: 'broken-promise', clause: 'tidy the fee', witness: witness('asert.ok(1);') },
    'did not fail by an assertion',
  ],
  ['a concern', { kind: 'concern', witness: null }, 'no witness'],
])('%s is advice, and is not cross-examined', async (_, fields, doubt) => {
  const primary = scriptedJudge('a', finds(fields));
  const { verdict, findings } = await judged({ primary });
  expect([verdict, findings[0].witness]).toEqual(['PASS_WITH_ISSUES', undefined]);
  expect(findings[0].message).toMatch(new RegExp(`Not reproduced: .*${doubt}`));
  expect(primary.tasks()).not.toContain('examine');
});

test('a witness that fails on the head once, and then passes, is advice', async () => {
  // Runs share nothing but the clock. This one fails only if it starts before a moment that it then waits out.
  const review = () => {
    const body = `const wait = ${Date.now() + 5000} - Date.now();\nif (fee(20) !== 9 && wait > 0) setTimeout(() => assert.fail('sometimes'), wait);`;
    return finds({ witness: witness(body) }).review;
  };
  const { verdict, findings } = await judged({ primary: scriptedJudge('a', { review }) });
  expect([verdict, findings[0].message]).toEqual(['PASS_WITH_ISSUES', expect.stringContaining('at least sometimes')]);
});

test.each([
  ['an intended change', { unintended: false }, 'Judged intended'],
  ['an illegitimate input', { legitimate: false }, 'Judged no legitimate use'],
])('%s is reproduced and does not bind', async (_, ruling, words) => {
  const { verdict, findings } = await judged({
    primary: scriptedJudge('a', { ...finds(), examine: { ...UPHELD, ...ruling } }),
  });
  expect([verdict, findings[0].message]).toEqual(['PASS_WITH_ISSUES', expect.stringContaining(words)]);
});

test('a broken promise binds though the base fails it too', async () => {
  const promise = {
    kind: 'broken-promise',
    clause: 'Parcels of 50 ship free',
    witness: witness('assert.equal(fee(50), 0);'),
  };
  const report = await judged(
    { primary: scriptedJudge('a', finds(promise)) },
    { title: 'Parcels of `50` ship **free**' },
  );
  expect(brief(report)).toEqual(['NEEDS_WORK', 'model-broken-promise']);
});

test('a witness that does not run gets one repair, and only one', async () => {
  const broken = witness("require('./missing');");
  const mended = scriptedJudge('a', { ...finds({ witness: broken }), repair: { witness: TRUE_FINDING.witness } });
  expect((await judged({ primary: mended })).verdict).toBe('NEEDS_WORK');
  expect(mended.asked[1].context).toContain("Cannot find module './missing'");
  const stubborn = scriptedJudge('a', { ...finds({ witness: broken }), repair: { witness: broken } });
  await judged({ primary: stubborn });
  expect(stubborn.tasks()).toEqual(['review', 'repair']);
});

test.each([
  ['Error: expect(received).toBe(expected)', 'fails'],
  ['E       assert 1 == 2', 'fails'],
  ['--- FAIL: TestFee (0.00s)', 'fails'],
  ['assertion `left == right` failed', 'fails'],
  ['ReferenceError: fe is not defined\n> 3 |   expect(fe(20)).toBe(9);', 'unrunnable'],
  ["if (e.name === 'AssertionError') typo();\n^\nReferenceError: typo", 'unrunnable'],
])('the output %j means that a witness %s', (output, standing) => {
  expect(standingOf({ exitCode: 1, timedOut: false, output, wallMs: 0 })).toBe(standing);
});

test('an answer is read whatever it quotes and whatever stands around it', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('`', '{', '}', '"', '\n', 'a') }),
      fc.constantFrom('', '```json\n', 'Sure {ok}: '),
      (reason, lead) => {
        const answer = { rulings: [{ ...UPHELD, reason }] };
        expect(parseAnswer(`${lead}${JSON.stringify(answer)}\n\`\`\``, ANSWERS.crossExamine)).toEqual({ answer });
      },
    ),
    { seed: 1 },
  );
});

test('a quote is found near its line however it is spaced, and not far from it', () => {
  fc.assert(
    fc.property(fc.nat(60), fc.integer({ min: -30, max: 30 }), (before, off) => {
      const text = `${'other();\n\n'.repeat(before)}  if (a) {\r\n    b();\r\n`;
      expect(findQuote(text, 'if (a) { b();', 2 * before + 1 + off)).toBe(
        Math.abs(off) <= 15 ? 2 * before + 1 : undefined,
      );
    }),
    { seed: 1 },
  );
});

test.each([
  ['-ge', { startLine: 1, endLine: 1 }],
  ['-eq 0 -a 0 -gt', undefined],
])('a fix with %s is offered only if the witness then holds', async (operator, fix) => {
  const quote = 'if [ "$1" -gt 20 ]; then echo 9; else echo 4; fi';
  const { findings } = await judged({
    primary: scriptedJudge('a', finds({ quote, fix: quote.replace('-gt', operator) })),
  });
  expect([findings[0].binding, findings[0].fix]).toEqual([true, fix && expect.objectContaining(fix)]);
});
