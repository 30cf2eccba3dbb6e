import fc from 'fast-check';
import { renderInline } from '../../src/report/inline.ts';
import type { Report } from '../../src/report/schema.ts';
import { checked } from '../../src/verdict/evidence.ts';
import { fault, foreignText, reportOf, reportQuoting } from './sample.ts';
import { structureOf } from './structure.ts';

function contentOf(report: Report) {
  const shown = { status: 'modified' as const, added: 1, removed: 0, diffLines: [{ from: 1, to: 9 }] };
  const files = report.findings.map(({ path }) => ({ path, ...shown }));
  return renderInline({ ...report, files }, 1)[0]?.content;
}

const about = (overrides = {}) => contentOf(reportOf([checked('test', [fault(overrides)], '')]));

test('a comment has the input, both results, the test without its harness, and how to dismiss it', () => {
  const files = { 'w.js': 'assert.equal(total([]), 0);\n', 'kit.cjs': 'harness();'.repeat(1000) };
  const content = about({ id: 'abcd1234', witness: { ...fault().witness, files } });
  expect(content).toContain('input  total([])\nbase   0\nhead   NaN');
  expect(content).toContain('```text\nassert.equal(total([]), 0);\n```');
  expect(content).toContain('It needs 1 more file');
  expect(content).not.toContain('harness');
  expect(content).toContain('`/verify dismiss abcd1234 REASON`');
});

test.each([
  ['holds a fence', 'a = `\n```\n`;', '````suggestion\na = `\n```\n`;\n````'],
  ['deletes its lines', '', '```suggestion\n```'],
  ['holds a masked secret', "key = '[masked]';", '```text'],
  ['holds a control character', "bell = '\u0007';", '```text'],
])('a fix that %s is suggested exactly, or only shown', (_, text, block) => {
  expect(about({ fix: { startLine: 3, endLine: 3, text } })).toContain(`lines 3 to 3:\n\n${block}`);
});

test('what could not be verified gets no comment', () => {
  expect(about({ effect: 'unverified' })).toBeUndefined();
});

test('foreign text adds no link, image or HTML', () => {
  const plain = structureOf(contentOf(reportQuoting('word')));
  const property = fc.property(foreignText, (text) => {
    expect(structureOf(contentOf(reportQuoting(`word ${text}`)))).toEqual(plain);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('text that grows when it is escaped still fits a comment', () => {
  expect(contentOf(reportQuoting('\u0007'.repeat(4900))).length).toBeLessThan(60_000);
});
