import fc from 'fast-check';
import { fileFinder, newDiagnostics, parseDiagnostics } from '../../../src/gates/commands/diagnostics.ts';
import { lackIn } from '../../../src/gates/commands/lack.ts';

const parse = (output: string) => parseDiagnostics(output, fileFinder(['src/a.ts', 'packages/p/lib/b.js', 'src/c.rs']));

test.each([
  ['tsc', "src/a.ts(3,7): error TS2322: Type 'x' is wrong.", ['src/a.ts', 3, "error TS2322: Type 'x' is wrong."]],
  ['tsc --pretty', 'src/a.ts:3:7 - error TS2322: Wrong.', ['src/a.ts', 3, 'error TS2322: Wrong.']],
  [
    'ESLint',
    '/box/repo/src/a.ts\n  2:1  warning  Meh  w\n  4:5  error  Unused  no-unused\n\n✖ 2 problems',
    ['src/a.ts', 4, 'error Unused no-unused'],
  ],
  ['Biome', 'src/a.ts:1:2 lint/style/x ━━━━', ['src/a.ts', 1, 'lint/style/x']],
  ['Prettier', '> prettier --check src/a.ts\n[warn] src/a.ts', ['src/a.ts', undefined, '[warn]']],
  ['a workspace', 'lib/b.js:9:1: Bad', ['packages/p/lib/b.js', 9, 'Bad']],
  ['rustc', 'error[E0308]: mismatched types\n --> src/c.rs:2:5', ['src/c.rs', 2, 'error[E0308]: mismatched types']],
])('reads the output of %s', (_, output, [path, line, message]) => {
  expect(parse(output)).toEqual([{ path, line, message }]);
});

const edited = (path: string, inserted: number, basePath = path) => ({
  path,
  basePath,
  status: 'modified',
  kind: 'text',
  hunks: [{ baseStart: 1, headStart: 1, removed: [], added: Array(inserted).fill('') }],
});

test('moving, renaming and reordering adds nothing, and one more is found', () => {
  const diagnostic = fc.record({
    path: fc.constant('a'),
    line: fc.integer({ min: 1, max: 30 }),
    message: fc.constantFrom('x', 'y', "z 'n'"),
  });
  fc.assert(
    fc.property(fc.array(diagnostic), fc.integer({ min: 1, max: 9 }), diagnostic, (base, shift, extra) => {
      const head = base.map((one) => ({ ...one, path: 'b', line: one.line + shift })).reverse();
      const files = [edited('b', shift, 'a')];
      const added = { ...extra, path: 'b', line: 1 };
      expect(newDiagnostics(base, head, files)).toEqual([]);
      expect(newDiagnostics(base, [added, ...head], files)).toEqual([added]);
    }),
    { seed: 1 },
  );
});

test('an old diagnostic that names a renamed type is still old, but one traded for another is new', () => {
  const at = (line: number, message: string) => [{ path: 'a', line, message }];
  expect(newDiagnostics(at(3, "TS1: 'Old' is wrong"), at(5, "TS1: 'New' is wrong"), [edited('a', 2)])).toEqual([]);
  expect(newDiagnostics(at(3, "TS1: 'Old' is wrong"), at(1, "TS1: 'New' is wrong"), [edited('a', 2)])).toHaveLength(1);
});

test.each([
  ['Error: connect ECONNREFUSED 127.0.0.1:5432', 'PostgreSQL'],
  ['Error: DATABASE_URL is not set', 'PostgreSQL'],
  ['connect ECONNREFUSED ::1:6379', 'Redis'],
  ['API_TOKEN is required', 'the variable API_TOKEN'],
  ['sh: 1: ffmpeg: not found', 'the program ffmpeg'],
  ['getaddrinfo EAI_AGAIN example.com', 'the network'],
  ['Error: not found', undefined],
  ['expected 1 to equal 2', undefined],
])('%j lacks %s', (text, what) => {
  expect(lackIn(text)?.what).toBe(what);
});
