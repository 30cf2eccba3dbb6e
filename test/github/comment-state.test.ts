import { randomBytes } from 'node:crypto';
import { deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { isSummary, readState } from '../../src/github/comment-state.ts';
import { summaryBody } from '../../src/github/summary-comment.ts';
import { checked } from '../../src/verdict/evidence.ts';
import { fault, foreignText, HEAD, reportOf } from '../report/sample.ts';

const MARKER = '<!-- pair-verify:summary -->';
const hiding = (state: unknown) =>
  `${MARKER}\n<!-- pair-verify:state ${deflateRawSync(JSON.stringify(state)).toString('base64')} -->`;
const EMPTY = { head: HEAD, verdict: 'PASS', findings: [], witnesses: [] };

/** Random bytes do not compress. */
function withWitnessOf(bytes: number, n: number) {
  const witness = { files: { 'w.js': randomBytes(bytes).toString('base64') }, command: `node w.js ${n}`, timeout: 5 };
  return fault({ message: `Fault ${n} is here.`, path: `${n}.js`, witness });
}

test('any text in a witness comes back as it was, also from a body saved with CRLF', () => {
  const property = fc.property(foreignText, (text) => {
    const witness = { files: { 'w.js': text }, command: text, timeout: 1 };
    const report = reportOf([], [fault({ message: text, witness })]);
    const [finding] = report.findings;
    expect(readState(summaryBody(report, []).replaceAll('\n', '\r\n'))).toEqual({
      head: HEAD,
      verdict: 'NEEDS_WORK',
      findings: [{ id: finding.id, rule: finding.rule, unverified: false }],
      witnesses: [{ finding, contract: 'c' }],
    });
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a witness that does not fit is dropped whole, and those after it are kept', () => {
  const report = reportOf([], [20_000, 20_000, 100].map(withWitnessOf));
  const body = summaryBody(report, []);
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(readState(body)?.witnesses.map(({ finding }) => finding)).toEqual([report.findings[0], report.findings[2]]);
});

test('the state gives way to the findings that fail the check', () => {
  const message = (n: number) => `Test ${n} ${'fails '.repeat(80)}here.`;
  const failures = Array.from({ length: 80 }, (_, n) => fault({ message: message(n), witness: undefined }));
  const body = summaryBody(reportOf([checked('test', failures, '')], [20_000, 100].map(withWitnessOf)), []);
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(failures.filter((one) => !body.includes(one.message))).toEqual([]);
  expect(readState(body)?.findings).toHaveLength(82);
  expect(readState(body)?.witnesses).toMatchObject([{ finding: { path: '1.js' } }]);
});

test('3,000 findings leave a verdict and a state that can be read', () => {
  const failures = Array.from({ length: 3000 }, (_, n) => fault({ message: `Test ${n} fails.`, witness: undefined }));
  const report = reportOf([checked('test', failures, '')]);
  const body = summaryBody(report, []);
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(body).toContain('NEEDS_WORK: a fault was reproduced');
  expect(readState(body)?.findings[0].id).toBe(report.findings[0].id);
});

test.each([
  ['is missing', `${MARKER}\n\nold`],
  ['is cut short', hiding(EMPTY).replace(/.{12} -->$/, ' -->')],
  ['has the wrong shape', hiding({ ...EMPTY, verdict: 'FINE' })],
  ['unpacks to megabytes', hiding({ ...EMPTY, head: 'a'.repeat(5_000_000) })],
  ['stands further down', `${MARKER}\n\n${hiding(EMPTY)}`],
])('a state that %s is not read', (_, body) => {
  expect(isSummary(body)).toBe(true);
  expect(readState(body)).toBeUndefined();
  expect(readState(hiding(EMPTY))).toEqual(EMPTY);
});
