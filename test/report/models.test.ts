import { renderMarkdown } from '../../src/report/markdown.ts';
import type { Report } from '../../src/report/schema.ts';
import { renderTerminal } from '../../src/report/terminal.ts';
import { fault, judge, reportOf } from './sample.ts';

const plain = reportOf([], [fault()]);
const judged: Report = {
  ...plain,
  findings: plain.findings.map((finding) => ({ ...finding, source: 'primary', sources: ['primary', 'pair'] })),
  judges: [judge(), judge({ seat: 'pair', cachedTokens: 2000, costUsd: null, dropped: 2 })],
  sameModel: true,
  resolved: [],
  claims: [],
  clauses: [
    { text: 'Totals are kept', status: 'met', evidence: 'A probe agrees' },
    { text: 'Empty lists give zero', status: 'unmet', evidence: 'It throws' },
  ],
};

describe.each([
  ['terminal', (report: Report) => renderTerminal(report)],
  ['Markdown', (report: Report) => renderMarkdown(report).replaceAll('`', '')],
])('the %s report', (_, render) => {
  test("gives each model's effort, says that both are one model, and names every source", () => {
    const text = render(judged);
    expect(text).toContain('Primary model: anthropic:large · 12,345 tokens in, 678 out · 0.12 USD · 4.2 s\n');
    expect(text).toContain('(2,000 cached), 678 out · cost unknown · 4.2 s · 2 findings dropped for a false quote\n');
    expect(text).toContain('Both seats have the same model');
    expect(text).toContain('· primary and pair ·');
  });

  test('never shows a small cost as none, or an idle model as having judged', () => {
    const text = render({ ...plain, judges: [judge({ costUsd: 0.001 }), judge({ seat: 'pair', calls: 0 })] });
    expect(text).toContain('under 0.01 USD');
    expect(text).toContain('Pair model: anthropic:large · not asked\n');
    expect(text).not.toContain('same model');
  });

  test('says nothing of models where there are none', () => {
    expect(render(plain)).not.toMatch(/model|clause/i);
  });
});

test('Markdown folds the clauses away, and the terminal lists only those that were not met', () => {
  expect(renderMarkdown(judged)).toContain('read it (2)</summary>\n\n- **met**: Totals are kept<br>A probe agrees\n');
  expect(renderTerminal(judged)).toContain('  1 of 2 clauses met\n  - unmet: Empty lists give zero (It throws)\n');
  expect(renderTerminal(judged)).not.toContain('Totals are kept');
});
