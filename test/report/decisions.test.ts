import { Unverifiable } from '../../src/errors.ts';
import { renderAnnotations } from '../../src/report/annotations.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderTerminal } from '../../src/report/terminal.ts';
import { checked, errored } from '../../src/verdict/evidence.ts';
import { decided, fault, reportOf } from './sample.ts';
import { structureOf } from './structure.ts';

const red = () => reportOf([checked('test', [fault({ id: 'abcd1234' })], '')]);
const blocked = () => reportOf([errored('sandbox', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))]);
const dismissed = (reason: string) => decided(red(), { dismissals: [{ id: 'abcd1234', by: 'maintainer', reason }] });
const overridden = (reason: string) => decided(blocked(), { override: { by: 'admin', reason } });

describe.each([renderMarkdown, renderTerminal])('%p', (render) => {
  const top = (text: string) => text.split('\n').filter(Boolean)[1];

  test('shows a dismissal unfolded, with its name and reason, and not as advice', async () => {
    const text = render(await dismissed('it is meant'));
    expect(text.split('<details>')[0]).toContain('maintainer dismissed it: it is meant');
    expect(text).not.toContain('Advice');
  });

  test('shows an override or a trial right under the verdict', async () => {
    expect(top(render(await overridden('an outage')))).toMatch(
      /Overridden.*admin passed this commit unverified: an outage/,
    );
    expect(top(render(await decided(red(), { trial: true })))).toMatch(/Trial.*Outside a trial it would fail/);
    expect(render(red())).not.toMatch(/Trial|Overridden/);
  });
});

test('how to dismiss is said only on a pull request, and only where a finding can be dismissed', () => {
  const how = '`/verify dismiss ID REASON`';
  expect(renderMarkdown(red(), Infinity, { commands: true })).toContain(how);
  expect(renderMarkdown(blocked(), Infinity, { commands: true })).not.toContain(how);
  expect(renderMarkdown(red())).not.toContain(how);
});

test.each([dismissed, overridden])('a reason stays text (%p)', async (reportFor) => {
  const loud = await reportFor('![a](b) <img src=x>\n# www.example.com');
  expect(structureOf(renderMarkdown(loud))).toEqual(structureOf(renderMarkdown(await reportFor('word'))));
});

test('a dismissed finding gets no annotation', async () => {
  expect(renderAnnotations(red().findings)).toHaveLength(1);
  expect(renderAnnotations((await dismissed('it is meant')).findings)).toEqual([]);
});
