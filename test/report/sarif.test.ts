import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { Unverifiable } from '../../src/errors.ts';
import { renderSarif } from '../../src/report/sarif.ts';
import { checked, errored } from '../../src/verdict/evidence.ts';
import { fault, foreignText, reportOf, reportQuoting } from './sample.ts';

// The schema names draft 4, and uses nothing that later drafts read otherwise.
const {
  $schema: _draft,
  id: _id,
  ...schema
} = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const validate = addFormats.default(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function runOf(report: Parameters<typeof renderSarif>[0]) {
  const log = JSON.parse(renderSarif(report));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

test('a fault is an error at its place, advice is a note, and a dismissal is a suppression', () => {
  const advice = ['Advice.', 'Dismissed.'].map((message) =>
    fault({ effect: 'advice', message, path: '', witness: undefined }),
  );
  const report = reportOf([checked('test', [fault({ path: 'src/né w#1.js' }), ...advice], '')]);
  report.findings[2].dismissed = { by: 'maintainer', reason: 'meant' };
  const { results, invocations } = runOf(report);
  expect(invocations[0].executionSuccessful).toBe(true);
  expect(results).toMatchObject([
    {
      ruleId: 'behaviour-changed',
      level: 'error',
      message: { text: expect.stringContaining('total(\\[\\])') },
      locations: [
        { physicalLocation: { artifactLocation: { uri: 'src/n%C3%A9%20w%231.js' }, region: { startLine: 3 } } },
      ],
    },
    { level: 'note' },
    { suppressions: [{ justification: 'maintainer dismissed it: meant' }] },
  ]);
});

test('BLOCKED is an unsuccessful run, and no result about the code', () => {
  const run = runOf(reportOf([errored('sandbox', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))]));
  expect(run).toMatchObject({
    results: [],
    invocations: [{ executionSuccessful: false, toolExecutionNotifications: [{ descriptor: { id: 'no-sandbox' } }] }],
  });
});

test('any foreign text gives valid SARIF with no link in it', () => {
  const property = fc.property(foreignText, (text) => {
    for (const { message } of runOf(reportQuoting(text)).results) {
      expect(message.text.replace(/\\./g, '')).not.toMatch(/[[\]]/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
  expect(validate({ version: '2.1.0', runs: [{ results: [] }] })).toBe(false);
});
