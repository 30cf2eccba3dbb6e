import fc from 'fast-check';
import { parseCommand } from '../../../src/github/commands/parse.ts';

const quick = { seed: 5, numRuns: 150 };
const gap = fc.string({ unit: fc.constantFrom(' ', '\t', '\u00a0'), minLength: 1, maxLength: 4 });
const word = fc.stringMatching(/^[a-zé]{1,8}$/);
const reason = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
const id = fc.stringMatching(/^[0-9a-f]{8}$/);
const cased = (text: string) => fc.mixedCase(fc.constant(text));
const typed = fc.oneof(
  fc.constant({ words: [] as string[], reason: '', command: { kind: 'run' } }),
  fc.constantFrom('pair', 'compare', 'help').map((kind) => ({ words: [kind], reason: '', command: { kind } })),
  reason.map((reason) => ({ words: ['override'], reason, command: { kind: 'override', reason } })),
  fc
    .record({ id, reason })
    .map(({ id, reason }) => ({ words: ['dismiss', id], reason, command: { kind: 'dismiss', id, reason } })),
);
const written = typed.chain(({ words, reason, command }) =>
  fc
    .tuple(gap, cased(['/verify', ...words].join(' ')))
    .map(([gap, head]) => ({ line: `${head} ${reason}`.replaceAll(' ', gap), command })),
);

test('a command reads the same in any letter case, spacing and line ending, and among other paragraphs', () => {
  const before = fc.constantFrom('', '\uFEFF', '  ', 'Thanks!\n', '> quoted\n\n', '```\ncode\n```\n');
  const after = fc.constantFrom('', '\n', '\n\nSent from my phone');
  fc.assert(
    fc.property(written, before, after, fc.constantFrom('\n', '\r\n'), ({ line, command }, before, after, end) => {
      expect(parseCommand((before + line + after).replaceAll('\n', end))).toEqual(command);
    }),
    quick,
  );
});

test('no command starts from a quotation, code, a hidden comment, a list or the middle of a sentence', () => {
  const wrappers = [
    '> @',
    '> said:\n@',
    '```\n@\n```',
    '~~~sh\n@',
    '    @',
    '`@`',
    'Try `this\n@`',
    '<code>@</code>',
    '<!--\n@\n-->',
    '<blockquote>\n\n@\n\n</blockquote>',
    '<pre>\n\n@\n\n</pre>',
    '- @',
    '~~@~~',
    'You could try @',
  ];
  fc.assert(
    fc.property(written, fc.constantFrom(...wrappers), ({ line }, wrapper) => {
      expect(parseCommand(wrapper.replace('@', line))).toBeUndefined();
    }),
    { ...quick, numRuns: 300 },
  );
});

test('whatever follows the slash, the answer is plain JSON and repeats none of it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const command = parseCommand(`/verify @everyone${text}`);
      expect(JSON.stringify(command ?? null)).not.toContain('everyone');
      expect(command?.kind ?? 'mistake').toBe('mistake');
    }),
    quick,
  );
});

test.each([
  ['/verify piar', 'mean `/verify pair`?'],
  ['/verify dismis 0123abcd fine', 'mean `/verify dismiss <id> <reason>`?'],
  ['/verfy compare', 'mean `/verify compare`?'],
  ['/verfiy', 'mean `/verify`?'],
  ['/verifypair', 'mean `/verify pair`?'],
  ['/verify solo', 'That is no command'],
  ['/verify dismiss it is fine', "needs the finding's id"],
  ['/verify dismiss 0123abcd', 'one is needed'],
  ['/verify override ...', 'one is needed'],
  [`/verify override ${'x'.repeat(501)}`, '500 characters'],
  ['/verify pair\n/verify help', 'one command'],
])('a mistake gets its remedy: %#', (body, remedy) => {
  expect(parseCommand(body)).toEqual({ kind: 'mistake', problem: expect.stringContaining(remedy) });
});

test.each(['/verified', '/notify me', '/verify-docs', '/verify/email fails', 'verify pair', ''])(
  '"%s" is not meant for us',
  (body) => expect(parseCommand(body)).toBeUndefined(),
);

test('an id may be pasted as code, and a reason may run on to the next line', () => {
  expect(parseCommand('/verify dismiss `0123ABCD`: meant\nas designed')).toEqual({
    kind: 'dismiss',
    id: '0123abcd',
    reason: 'meant as designed',
  });
});
