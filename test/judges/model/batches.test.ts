import fc from 'fast-check';
import { freeze } from '../../../src/freeze/freeze.ts';
import { MAX_BATCHES, planReading } from '../../../src/judges/model/batches.ts';
import { privateKey } from '../../secrets/samples.ts';
import { type Files, pullRequest, tempDir } from '../../support/repository.ts';

const frozenOf = (base: Files, head: Files) => freeze({ repo: pullRequest(base, head) }, `${tempDir()}/git`);
const plan = async (base: Files, head: Files, maxChars = 100_000) => planReading(await frozenOf(base, head), maxChars);
const lines = (count: number, edit = (_: number) => '') =>
  Array.from({ length: count }, (_, n) => `line ${n + 1}${edit(n + 1)}\n`).join('');
const filled = (paths: string[], count = 1) => Object.fromEntries(paths.map((path) => [path, lines(count)]));

test("shows removed lines, twelve lines of context and the head's numbers, whatever the line ending", async () => {
  const base = `\uFEFF${lines(60).replaceAll('\n', '\r\n')}`;
  const head = base.replace('line 20\r\n', 'new | 20\r\nmore\r\n').replace('line 23\r\n', '');
  const { batches } = await plan({ 'a.js': base }, { 'a.js': head });
  expect(batches[0].diff).toMatch(/^=== a.js \(modified\)\n\.\.\.\n {3}8 {2}\|line 8\n[^.]*\n {2}35 {2}\|line 35\n$/);
  expect(batches[0].diff).toContain(
    '  19  |line 19\n     -|line 20\n  20 +|new | 20\n  21 +|more\n  22  |line 21\n  23  |line 22\n     -|line 23\n  24  |line 24\n',
  );
});

test('names deleted and renamed files and links, and keeps a name on one line', async () => {
  const head = { 'gone.js': null, 'old.js': null, 'new\n=== x.js': lines(3), link: { link: 'target' } };
  const [{ diff }] = (await plan({ 'gone.js': 'gone\n', 'old.js': lines(3) }, head)).batches;
  expect(diff).toContain('=== gone.js (deleted)\n     -|gone\n');
  expect(diff).toContain('=== "new\\n=== x.js" (renamed from old.js, no line changed)\n');
  expect(diff).toContain('=== link (added, symlink)\n   1 +|target\n');
});

test('masks a private key of which only a part is shown', async () => {
  const [before, after] = [privateKey(), privateKey()];
  const [{ diff }] = (await plan({ a: `${before}x\n`, b: before }, { a: `${before}y\n`, b: after })).batches;
  expect(diff).toContain('+|y');
  for (const line of `${before}${after}`.split('\n').filter((text) => text.length > 20)) {
    expect(diff).not.toContain(line);
  }
});

test('puts sensitive code first, a test with its source, and docs last', async () => {
  const small = filled(['README.md', 'test/cart.test.js', 'src/auth/login.js', 'src/shop/tax.js', 'lib/x.js']);
  const { batches } = await plan({}, { ...small, 'src/shop/cart.js': lines(9) });
  expect(batches.map(({ paths }) => paths)).toEqual([
    ['src/auth/login.js', 'src/shop/cart.js', 'src/shop/tax.js', 'test/cart.test.js', 'lib/x.js', 'README.md'],
  ]);
});

test('skips a built file only when its own source changed, and never passes a script off as a picture', async () => {
  const text = filled(['yarn.lock', 'src/a.ts', 'dist/a.js', 'dist/a.js.map', 'dist/b.js', 'c.js', 'c.min.js']);
  const { batches, skipped, unread } = await plan({}, { ...text, 'a.png': '\0', 'hidden.js': '//\0\nrun()' });
  expect(Object.fromEntries(skipped.map(({ path, because }) => [path, because]))).toEqual({
    'a.png': 'a binary file',
    'c.min.js': 'generated from c.js',
    'dist/a.js': 'generated from src/a.ts',
    'dist/a.js.map': 'a source map',
    'yarn.lock': 'a lock file',
  });
  expect(batches[0].paths).toContain('dist/b.js');
  expect(unread).toEqual(['hidden.js']);
});

test('splits a large file by hunks, and leaves only a giant line unread', async () => {
  const head = lines(200, (n) => (n % 40 === 0 ? ' edited' : n === 100 ? 'x'.repeat(5000) : ''));
  const { batches, unread } = await plan({ 'a.js': lines(200) }, { 'a.js': head }, 600);
  expect(batches.flatMap(({ diff }) => diff.match(/edited/g) ?? [])).toHaveLength(5);
  expect(unread).toEqual(['a.js']);
});

test('leaves tests unread before any source', async () => {
  const names = Array.from({ length: MAX_BATCHES }, (_, n) => `p${n}/m${n}`);
  const tests = names.map((name) => `${name}.test.js`);
  const { unread } = await plan({}, filled([...tests, ...names.map((name) => `${name}.js`)], 20), 400);
  expect(unread).toEqual(tests);
});

test('every file is read whole, skipped or listed as unread, and no batch passes its limit', async () => {
  const paths = ['a.js', 'src/a.ts', 'dist/a.js', 'test/a.js', 'x.lock', 'd/e/f.py', 'README.md', 'auth/k.js'];
  const edited = (step: number) => lines(30 * step, (n) => (n % (step * step) === 0 ? '!'.repeat(step) : ''));
  const base = Object.fromEntries(paths.map((path, n) => [path, lines(30 * (n + 1))]));
  const frozen = await frozenOf(base, Object.fromEntries(paths.map((path, n) => [path, edited(n + 1)])));
  const property = fc.asyncProperty(fc.subarray(frozen.files), fc.nat(6000), async (files, maxChars) => {
    const { batches, skipped, unread } = await planReading({ ...frozen, files }, maxChars);
    expect(batches.length).toBeLessThanOrEqual(MAX_BATCHES);
    for (const { diff } of batches) expect(diff.length).toBeLessThanOrEqual(maxChars);
    const sections = batches.flatMap(({ diff }) => diff.split(/^=== /m));
    for (const { path, hunks } of files) {
      if (unread.includes(path) || skipped.some((file) => file.path === path)) continue;
      const shown = sections.filter((section) => section.startsWith(`${path} `)).join('');
      for (const hunk of hunks) expect(shown).toContain(`${hunk.headStart} +|${hunk.added[0]}\n`);
      expect(batches.flatMap((batch) => batch.paths)).toContain(path);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a built file is read when only a wrapper of its name changed, and a coverage report is not', async () => {
  const { skipped } = await plan({}, filled(['lib/a.cjs', 'dist/a.cjs', 'coverage/lcov.info']));
  expect(skipped).toEqual([{ path: 'coverage/lcov.info', because: 'a coverage report' }]);
});
