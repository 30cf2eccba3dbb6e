import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { showProgress, wantsColour } from '../../src/cli/progress.ts';
import { renderTerminal } from '../../src/report/terminal.ts';
import { checked, skipped } from '../../src/verdict/evidence.ts';
import { fault, foreignText, reportOf, reportQuoting } from './sample.ts';

const lifted = reportOf([checked('test', [], '12 tests passed'), skipped('lint', 'no lint script')], [fault()]);

function stream(isTTY: boolean) {
  return Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY, columns: 20 }) as PassThrough &
    NodeJS.WriteStream;
}

test('a witness is shown with its input, both results and the command that replays it', () => {
  const text = renderTerminal(lifted, { reportFile: 'my report.json', repo: '../app' });
  expect(text).toMatch(/^NEEDS_WORK: a fault was reproduced\n1 of 3 checks failed, 1 skipped\./);
  expect(text).toContain('  input  total([])\n  base   0\n  head   NaN');
  expect(text).toContain(`replay 'my report.json' ${lifted.findings[0].id} --ref cccccccccccc --repo ../app`);
  expect(text).toMatch(/skipped +lint +no lint script/);
  expect(renderTerminal(lifted)).toContain('verify with --json report.json, then run pair-verify replay report.json');
});

test('colour adds nothing but colour', () => {
  const coloured = renderTerminal(lifted, { colour: true });
  expect(coloured).not.toBe(renderTerminal(lifted));
  expect(stripVTControlCharacters(coloured)).toBe(renderTerminal(lifted));
});

test.each([
  [true, {}, true],
  [true, { NO_COLOR: '' }, true],
  [true, { NO_COLOR: '1' }, false],
  [true, { TERM: 'dumb' }, false],
  [false, { CI: 'true' }, false],
])('on a terminal: %s, with %j, colour: %s', (isTTY, env, expected) => {
  expect(wantsColour(stream(isTTY), env)).toBe(expected);
});

test('foreign text moves no cursor and gives the runner no command', () => {
  const property = fc.property(foreignText, (text) => {
    const output = renderTerminal(reportQuoting(text));
    expect(output).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
    expect(output).not.toMatch(/^\s*::|##(vso)?\[/m);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('progress is one plain line for each new activity in a log', () => {
  const log = stream(false);
  const progress = showProgress(log, {});
  for (const activity of ['installing', 'installing', 'a\n::error::b']) progress.update(activity);
  progress.stop();
  expect(log.read()).toMatch(/^\[\d+ s\] installing\n\[\d+ s\] a ::error::b\n$/);
});

test('progress is one line on a terminal, cut to its width and erased at the end', () => {
  const terminal = stream(true);
  const progress = showProgress(terminal, {});
  progress.update('x'.repeat(50));
  progress.stop();
  progress.update('late');
  const written = terminal.read();
  expect(stripVTControlCharacters(written)).toHaveLength(19);
  expect(written.endsWith('\u001b[1G\u001b[2K')).toBe(true);
});
