import fc from 'fast-check';
import { parsePolicy } from '../../src/policy/parse.ts';
import { matcher } from '../../src/policy/paths.ts';

test('an empty file, or keys with nothing under them, give the defaults', () => {
  expect(parsePolicy('').policy).toMatchObject({
    protect: [],
    pair: { mode: 'gated' },
    commands: { test: { timeout: 900 } },
  });
  expect(parsePolicy('# note\nprotect:\n#  - a\ncommands:\n  test:\n')).toEqual(parsePolicy(''));
});

test('one value stands for a list, and a string for a command', () => {
  expect(parsePolicy('protect: vendor/\ncommands:\n  build: make\n  lint: false\n').policy).toMatchObject({
    protect: ['vendor/'],
    commands: { build: { run: 'make', timeout: 900 }, lint: false },
  });
});

test.each([
  ['\nprotekt: [a]', 2, 'unknown key "protekt". Did you mean "protect"?'],
  ['Protect: a', 1, 'Did you mean "protect"?'],
  ['commands:\n  test:\n    run: x\n    timout: 3', 4, 'unknown key "commands.test.timout". Did you mean "timeout"?'],
  ['commands:\n  test: { timeout: soon }', 2, 'commands.test.timeout: Invalid input: expected number'],
  ['protect:\n  - a\n  - [b]', 3, 'protect.1: Invalid input: expected string'],
  ['protect: a\nprotect: b', 2, 'unique'],
  ['protect:\n  - !keep', 2, 'tag'],
  ['protect: *.lock', 1, 'needs quotes'],
  ['- a', 1, 'expected object'],
])('%j is refused with its line and cause', (text, line, cause) => {
  expect(parsePolicy(text).problem).toEqual({ line, message: expect.stringContaining(cause) });
});

test('alias expansion and deep nesting are refused', () => {
  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
  expect(parsePolicy(['a0: &a0 [x]', ...levels].join('\n')).problem?.message).toMatch(/alias/i);
  expect(parsePolicy(`protect: ${'['.repeat(20_000)}`).problem).toBeDefined();
});

test('any text gives a policy or a problem, the same with CRLF', () => {
  const pieces = fc.constantFrom(
    'protect',
    'commands',
    'test',
    ': ',
    '\n',
    '  ',
    '- ',
    '[',
    ']',
    'x',
    '#',
    '*',
    '&',
    '"',
    'false',
    '3',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
      const parsed = parsePolicy(parts.join(''));
      expect(Boolean(parsed.policy)).not.toBe(Boolean(parsed.problem));
      expect(parsePolicy(parts.join('').replaceAll('\n', '\r\n')).policy).toEqual(parsed.policy);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('paths follow the rules of .gitignore', () => {
  const paths = ['vendor/a', 'lib/vendor/b', 'vendors', 'x.lock', 'keep.lock', 'top', 'sub/top', '...'];
  expect(paths.filter(matcher(['vendor/', '*.lock', '!keep.lock', './top']))).toEqual([
    'vendor/a',
    'lib/vendor/b',
    'x.lock',
    'top',
  ]);
});
