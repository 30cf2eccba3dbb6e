import { posix } from 'node:path';
import { type ChangedFile, countLines } from '../../freeze/diff.ts';
import { isDocs, isLockFile, isTest } from '../../freeze/file-kinds.ts';
import { matcher } from '../../policy/paths.ts';

const SOURCE_MAP = /\.([cm]?[jt]s|css)\.map$/;
const BUILD_FOLDER = /(?:^|\/)(?:dist|build|out)\/(?:(?:esm?|cjs|umd|types|src)\/)?/;
const BUILT_FILE = /(\.min)?\.(d\.[cm]?ts|[cm]?js|css)$/;
const SOURCE_FILE = /\.([cm]?[jt]s|[jt]sx|s?css)$/;
const COVERAGE_REPORT = /(^|\/)coverage\/(lcov-report\/.*\.(html|css)|lcov\.info|coverage(-final)?\.json)$/;
const MINIFIED = /\.min\.\w+$/;

/** The changed file that this one is built from: `src/a.ts` for `dist/a.js`, or `a.js` for `a.min.js`. */
function sourceOf(path: string, sources: Map<string, string>): string | undefined {
  if (!BUILT_FILE.test(path)) return undefined;
  const stem = path.replace(BUILT_FILE, '');
  const folder = BUILD_FOLDER.exec(stem);
  if (!folder) return MINIFIED.test(path) ? sources.get(stem) : undefined;
  const [root, rest] = [stem.slice(0, folder.index), stem.slice(folder.index + folder[0].length)];
  // Not `lib`, which as often holds more output, or a wrapper around the built file.
  return ['src', 'source'].map((name) => sources.get(posix.join(root, name, rest))).find(Boolean);
}

/** Why no model needs to read a file, by its path. A built file is read unless its own source changed too. */
export function reasonsToSkip(files: ChangedFile[]): Map<string, string> {
  const written = files.filter(
    ({ path, kind, hunks }) =>
      kind === 'text' && hunks.length > 0 && SOURCE_FILE.test(path) && !BUILD_FOLDER.test(path) && !MINIFIED.test(path),
  );
  const sources = new Map(written.map(({ path }) => [path.replace(SOURCE_FILE, ''), path]));
  const reasons = new Map<string, string>();
  for (const { path, kind } of files) {
    const source = sourceOf(path, sources);
    if (isLockFile(path)) reasons.set(path, 'a lock file');
    else if (SOURCE_MAP.test(path)) reasons.set(path, 'a source map');
    else if (COVERAGE_REPORT.test(path)) reasons.set(path, 'a coverage report');
    else if (source) reasons.set(path, `generated from ${source}`);
    // One NUL in a comment makes git call a script binary. That must not pass as a picture does.
    else if (kind === 'binary' && !SOURCE_FILE.test(path)) reasons.set(path, 'a binary file');
  }
  return reasons;
}

/** The name that a source shares with its tests: `cart` for `cart.ts`, `cart.test.ts` and `test_cart.py`. */
function subjectOf(path: string): string {
  return posix.basename(path).replace(/^test[-_]|([-_](test|spec))?\..*$/gs, '');
}

function inFolder(path: string): string {
  return `${posix.basename(posix.dirname(path))}/${subjectOf(path)}`;
}

/** Groups of related files: the sources of a folder with their tests. Groups and their files come riskiest first. */
export function relatedGroups(files: ChangedFile[], sensitive: string[]): ChangedFile[][] {
  const isSensitive = matcher(sensitive);
  function rankOf(path: string): number {
    if (isDocs(path)) return 4;
    if (isTest(path)) return 3;
    if (isSensitive(path)) return 0;
    return BUILD_FOLDER.test(path) || MINIFIED.test(path) ? 2 : 1;
  }
  const ranked = files
    .map((file) => ({ file, rank: rankOf(file.path), size: countLines(file, 'added') + countLines(file, 'removed') }))
    .sort((a, b) => a.rank - b.rank || b.size - a.size);

  const groups = new Map<string, ChangedFile[]>();
  const groupOfSubject = new Map<string, string>();
  for (const { file } of ranked) {
    const { path } = file;
    const names = [inFolder(path), subjectOf(path)];
    const withSource = isTest(path) ? names.map((name) => groupOfSubject.get(name)).find(Boolean) : undefined;
    const key = withSource ?? `${isDocs(path) ? 'docs' : 'code'} ${posix.dirname(path)}`;
    if (!isTest(path) && !isDocs(path)) {
      for (const name of names) groupOfSubject.set(name, groupOfSubject.get(name) ?? key);
    }
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(file);
  }
  return [...groups.values()];
}
