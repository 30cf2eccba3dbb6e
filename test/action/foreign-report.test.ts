import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { foreignComment, MAX_ARTIFACT_BYTES, readForeignReport } from '../../src/action/foreign-report.ts';
import { isSummary } from '../../src/github/comment-state.ts';
import { reportOf, reportQuoting } from '../report/sample.ts';

const report = reportOf([]);
const facts = { head: report.frozen.head, passed: false, url: 'https://example.com/run' };
const zipOf = (text: string, name = 'report.json') => zipSync({ [name]: strToU8(text) }, { level: 1 });

test('a report about the commit of the run is read', () => {
  expect(readForeignReport(zipOf(JSON.stringify(report)), facts)).toEqual(report);
});

test.each([
  ['no archive', () => strToU8('text'), 'no valid'],
  ['another path', () => zipOf(JSON.stringify(report), '../report.json'), 'no valid'],
  ['another shape', () => zipOf('{"verdict":"PASS"}'), 'no valid'],
  ['too much', () => zipOf(JSON.stringify(report) + ' '.repeat(MAX_ARTIFACT_BYTES)), 'no valid'],
  [
    'another commit',
    () => zipOf(JSON.stringify({ ...report, frozen: { ...report.frozen, head: 'x' } })),
    'another commit',
  ],
])('an artifact with %s is refused', (_, zip, reason) => {
  expect(() => readForeignReport(zip(), facts)).toThrow(reason);
});

test('whatever a report says stays in one code block, which fits a comment and holds no marker', () => {
  const piece = fc.constantFrom(
    '```',
    '\n',
    '\r',
    '@team',
    '<!-- pair-verify:summary -->',
    '![a](b)',
    '`'.repeat(30_000),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    const body = foreignComment({ ...reportQuoting(text), notes: [text] }, facts);
    expect(fromMarkdown(body).children.map(({ type }) => type)).toEqual(['html', 'heading', 'paragraph', 'code']);
    expect([body.split('<!--').length, isSummary(body), body.length <= 65_536]).toEqual([2, false, true]);
  });
  fc.assert(property, { seed: 5, numRuns: 25 });
});
