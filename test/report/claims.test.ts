import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderTerminal } from '../../src/report/terminal.ts';
import { checked } from '../../src/verdict/evidence.ts';
import { reportOf } from './sample.ts';

const claims = [
  { text: '`npm test` | pass', source: 'description', status: 'verified' as const, evidence: 'it passed' },
  { text: 'Nothing changed', source: 'description', status: 'contradicted' as const, evidence: 'something did' },
];
const report = reportOf([{ ...checked('claims', [], 'fine'), claims }]);

test('Markdown has a row for each claim, the contradicted first, and a bar in a claim ends no cell', () => {
  const rows = renderMarkdown(report).match(/^\|.*/gm) ?? [];
  expect(rows.map((row) => row.split('|').length)).toEqual([6, 6, 6, 6]);
  expect(rows[2]).toBe('| ❌ contradicted | Nothing changed | description | something did |');
});

test('the terminal lists each claim with what was found, under a count of failed checks', () => {
  const text = renderTerminal(report);
  expect(text).toContain('\n0 of 1 check failed.');
  expect(text).toMatch(/contradicted {2}Nothing changed\n +in description · something did\n {2}verified/);
});
