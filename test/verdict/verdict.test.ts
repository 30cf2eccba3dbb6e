import fc from 'fast-check';
import type { ChangedFile } from '../../src/freeze/diff.ts';
import { policySchema } from '../../src/policy/schema.ts';
import { VERDICTS } from '../../src/report/schema.ts';
import { lifts, measure } from '../../src/verdict/lift.ts';
import { mergeFindings, toFinding, verdictOf } from '../../src/verdict/merge.ts';
import { cancellation, openPairGate } from '../../src/verdict/pair-gate.ts';

const finding = fc
  .tuple(
    fc.constantFrom('a', 'b', 'c'),
    fc.constantFrom('binding', 'advice', 'unverified'),
    fc.constantFrom('gate', 'primary', 'pair'),
    fc.nat(50),
  )
  .map(([key, effect, source, line]) => toFinding({ rule: 'rule', key, effect, line: line + 1, message: key }, source));
const findings = fc.array(finding, { maxLength: 8 });
const seeded = { seed: 1, numRuns: 300 };

test('more findings never give a milder verdict', () => {
  const rank = (list) => VERDICTS.indexOf(verdictOf(list));
  fc.assert(
    fc.property(findings, findings, (a, b) => rank([...a, ...b]) === Math.max(rank(a), rank(b))),
    seeded,
  );
});

test('merging keeps the verdict and every source, and puts the worst first', () => {
  fc.assert(
    fc.property(findings, (list) => {
      const merged = mergeFindings(list);
      expect(verdictOf(merged.slice(0, 1))).toBe(verdictOf(list));
      expect(merged.length).toBe(new Set(list.map(({ message }) => message)).size);
      for (const { id, source } of list) expect(merged.find((one) => one.id === id)?.sources).toContain(source);
    }),
    seeded,
  );
});

test('lift is a pair that binds where solo passed, and never an error', () => {
  const lifting = VERDICTS.flatMap((solo) =>
    [...VERDICTS, null].filter((pair) => lifts(solo, pair)).map((pair) => [solo, pair]),
  );
  expect(lifting).toEqual([
    ['PASS', 'NEEDS_WORK'],
    ['PASS_WITH_ISSUES', 'NEEDS_WORK'],
  ]);
});

test('advice from the pair alone is recall only, and the ratio is pair over solo', () => {
  const advice = toFinding({ rule: 'r', key: '', effect: 'advice', message: '' }, 'pair');
  const pair = { ran: true, reasons: [], skippedBecause: null, verdict: 'PASS_WITH_ISSUES', wallMs: 3000 } as const;
  expect(measure({ solo: { verdict: 'PASS', wallMs: 2000 }, pair, findings: [advice] })).toMatchObject({
    lift: { lifted: false, recallOnly: true },
    wallRatio: 1.5,
  });
});

describe('the pair gate', () => {
  const change = (path: string, lines = 1): ChangedFile[] => [
    {
      path,
      basePath: path,
      status: 'modified',
      kind: 'text',
      hunks: [{ baseStart: 1, headStart: 1, removed: [], added: Array(lines).fill('') }],
    },
  ];
  const gate = (mode, files) => openPairGate(mode, files, policySchema.parse({}));

  test.each(['README.md', 'docs/guide/logo.png', 'LICENSE'])('stays shut for %s, unless the mode is pair', (path) => {
    expect(gate('gated', change(path)).skippedBecause).toBe('only docs changed');
    expect(gate('pair', change(path)).skippedBecause).toBeNull();
  });

  test.each(['package.json', 'requirements.txt', 'docs/build.js', 'src/license.js'])(
    'opens for %s, unless the mode is solo',
    (path) => {
      expect(gate('gated', change(path))).toEqual({ reasons: ['code changed'], skippedBecause: null });
      expect(gate('solo', change(path)).skippedBecause).toBe('the mode is solo');
    },
  );

  test('records each risk', () => {
    expect(gate('gated', change('src/auth/token.ts', 400)).reasons).toEqual([
      'code changed',
      'a sensitive path changed: src/auth/token.ts',
      'the change is large: 400 lines of code',
    ]);
  });

  test('cancels a gated pair for a red gate and not for advice', () => {
    const from = (effect) => [toFinding({ rule: 'r', key: '', effect, message: '' }, 'gate')];
    expect([
      cancellation('gated', from('binding')),
      cancellation('gated', from('advice')),
      cancellation('pair', from('binding')),
    ]).toEqual(['a gate already binds', undefined, undefined]);
  });
});
