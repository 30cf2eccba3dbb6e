import fc from 'fast-check';
import { Unverifiable } from '../../src/errors.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { prose } from '../../src/report/markdown-text.ts';
import { checked, errored, skipped } from '../../src/verdict/evidence.ts';
import { fault, foreignText, reportOf, reportQuoting } from './sample.ts';
import { nodesOf, structureOf } from './structure.ts';

const green = checked('test', [], '12 tests passed');

function inView(markdown: string) {
  return markdown.replace(/<details>[\s\S]*?<\/details>/g, '');
}

test('the verdict, the count, disclosures, the witness and the measures are in view, in that order', () => {
  const disclosures = [{ kind: 'retired-test', path: 't.js', message: 'The change retires a test.' } as const];
  const advice = fault({ effect: 'advice', message: 'A stub is left in.', witness: undefined });
  const markdown = renderMarkdown(reportOf([{ ...green, disclosures }], [fault(), advice]));
  const positions = [
    'NEEDS_WORK',
    '1 of 2 checks failed',
    'retires a test',
    'total gives another result',
    'input  total([])\nbase   0\nhead   NaN',
    'Solo: PASS in 2.0 s · Pair: NEEDS_WORK in 3.0 s · Lift: yes (internal) · Wall ratio: 1.50 (shared arms)',
    "Commit `cccccccccccc` against `aaaaaaaaaaaa`, 0 changed files. Policy: the base branch's at `bbbbbbbbbbbb`.",
  ].map((part) => inView(markdown).indexOf(part));
  expect(positions).not.toContain(-1);
  expect(positions).toEqual(positions.toSorted((a, b) => a - b));
  expect(markdown).toContain('A stub is left in.');
  expect(inView(markdown)).not.toContain('A stub is left in.');
});

test('BLOCKED reads as "could not verify", with its cause and what to paste', () => {
  const cause = new Unverifiable('needs-service', 'the tests need a database.', 'Add this:\nsandbox:\n  setup: db');
  const markdown = inView(renderMarkdown(reportOf([errored('test', cause)])));
  expect(markdown).toContain('BLOCKED: could not verify');
  expect(markdown).toContain('0 of 1 check failed, 1 could not run');
  expect(markdown).toContain('the tests need a database.');
  expect(markdown).toContain('```text\nsandbox:\n  setup: db\n```');
  expect(markdown).not.toMatch(/(?<!0 of 1 check )failed|fault|❌/);
});

test('a skipped check and a pair that did not run never read as passed', () => {
  const markdown = renderMarkdown(reportOf([green, skipped('lint', 'no lint script')]));
  expect(markdown).toContain('0 of 2 checks failed, 1 skipped');
  expect(markdown).toContain('➖ `lint` **skipped**: no lint script');
  expect(markdown).toContain('Pair: did not run (only docs changed) · Lift: no · Wall ratio: none');
});

test('plain words stay prose, and names become code', () => {
  expect(prose('The test "adds two" of src/a.js, run by `npm test`, told @octocat.')).toBe(
    'The test "adds two" of `src/a.js`, run by `npm test`, told `@octocat`.',
  );
  expect(prose('"sum > adds 1 + 2" fails.')).toBe('"`sum > adds 1 + 2`" fails.');
});

test('foreign text adds no markup, mention, reference or link', () => {
  const ours = structureOf(renderMarkdown(reportQuoting('word')));
  const property = fc.property(foreignText, (text) => {
    fc.pre(text !== '' && !text.startsWith('\n'));
    const markdown = renderMarkdown(reportQuoting(text));
    expect(structureOf(markdown)).toEqual(ours);
    const texts = nodesOf(markdown).filter(({ type }) => type === 'text');
    expect(texts.map(({ value }) => value).join(' ')).not.toMatch(/[@#$<]|GH-\d|:\w+:|\/\/|[\da-f]{7}/);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('long output gives way, and every binding finding stays whole', () => {
  const faults = Array.from({ length: 60 }, (_, n) =>
    fault({ message: `Test ${n} fails.`, output: 'é'.repeat(70_000) }),
  );
  const markdown = renderMarkdown(reportOf([checked('test', faults, '')]), 65_536);
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
  for (const { message } of faults) expect(markdown).toContain(message);
  expect(markdown.match(/head {3}NaN/g)).toHaveLength(60);
  expect(markdown).toContain('Shortened to fit');
});

test('findings that cannot fit are counted', () => {
  const faults = Array.from({ length: 5000 }, (_, n) => fault({ message: `Test ${n} fails.` }));
  const markdown = renderMarkdown(reportOf([checked('test', faults, '')]), 65_536);
  const shown = markdown.match(/head {3}NaN/g)?.length ?? 0;
  expect(shown).toBeGreaterThan(200);
  expect(markdown).toContain(`${5000 - shown} more in the JSON report.`);
});

test('any report fits any limit, from its verdict to its last line', () => {
  const sizes = [fc.integer({ min: 1, max: 2000 }), fc.integer({ min: 4000, max: 70_000 })] as const;
  const property = fc.property(foreignText, ...sizes, (text, times, limit) => {
    const report = reportQuoting(text.repeat(times));
    const markdown = renderMarkdown({ ...report, pair: { ...report.pair, skippedBecause: 'none' } }, limit);
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(limit);
    expect(markdown).toMatch(/^### ❌ Pair Verify · NEEDS_WORK/);
    expect(markdown).toMatch(/<\/sub>\n$/);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
