import fc from 'fast-check';
import { openPanel } from '../../src/judges/model/panel.ts';
import { assemble } from '../../src/report/assemble.ts';
import { attribute } from '../../src/verdict/arm.ts';
import { decide } from '../../src/verdict/decisions.ts';

const person = { by: 'maintainer', reason: 'Agreed.' };
const strict = { trial: false, requireApproval: false };
const none = { dismissals: [], isApproved: async () => false };

function reportOf(gate: string[], pair: string[] = [], disclosures = []) {
  const part = (effects: string[], source) =>
    attribute(
      {
        checks: [],
        disclosures,
        observations: effects.map((effect, n) => ({ rule: source, key: `${n}`, effect, message: '' })),
      },
      source,
    );
  const arms = {
    solo: [part(gate, 'gate')],
    soloWallMs: 1,
    pair: { reasons: [], parts: [part(pair, 'pair')], wallMs: 2 },
  };
  return assemble({ frozen: {}, files: [] }, 'gated', arms, openPanel({}));
}

test('the check passes only if each fault is dismissed, and each gap is overridden', async () => {
  const effects = fc.array(fc.constantFrom('binding', 'advice', 'unverified'), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(effects, effects, fc.nat(63), fc.boolean(), async (gate, pair, chosen, overridden) => {
      const report = reportOf(gate, pair);
      const dismissed = report.findings.filter((_, n) => chosen & (1 << n));
      const dismissals = dismissed.map(({ id }) => ({ id, ...person }));
      const { conclusion, findings } = await decide(
        report,
        { ...none, dismissals, override: overridden ? person : undefined },
        strict,
      );
      const open = report.findings.some(
        (one) => (one.binding && !dismissed.includes(one)) || (one.unverified && !overridden),
      );
      expect([conclusion.passes, findings.length]).toEqual([!open, report.findings.length]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a dismissed finding shows who dismissed it, and is no lift', async () => {
  const report = reportOf([], ['binding']);
  const decided = await decide(report, { ...none, dismissals: [{ id: report.findings[0].id, ...person }] }, strict);
  expect(report.lift.lifted).toBe(true);
  expect(decided).toMatchObject({
    verdict: 'PASS_WITH_ISSUES',
    findings: [{ dismissed: person }],
    lift: { lifted: false },
  });
});

test('a trial keeps the verdict and passes', async () => {
  const decided = await decide(reportOf(['binding']), none, { ...strict, trial: true });
  expect(decided).toMatchObject({ verdict: 'NEEDS_WORK', conclusion: { passes: true, trial: true } });
});

test.each([
  ['retired-test', false, 'NEEDS_WORK'],
  ['retired-test', true, 'PASS'],
  ['rules-edited', false, 'PASS'],
])('where the policy wants approval, a %s with approval %s is %s', async (kind, approved, verdict) => {
  const report = reportOf([], [], [{ kind, path: '', message: '' }]);
  const decided = await decide(
    report,
    { ...none, isApproved: async () => approved },
    { ...strict, requireApproval: true },
  );
  expect([decided.verdict, decided.lift.lifted]).toEqual([verdict, false]);
});
