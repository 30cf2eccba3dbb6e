const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const DECLARATION = /\.d\.[cm]?ts$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|test-d|__tests__|__mocks__|__snapshots__|__fixtures__)\//i;
const TEST_NAME = /(^|\/)(test(s?\.|[-_])[^/]*|[^/]*[.\-_](test|spec|test-d)\.\w+|[^/]*\.snap|conftest\.py)$/;
const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS|COPYING)(\.txt)?$/i;
const DOCS_ASSET = /(^|\/)(docs?|notes)\/(.*\.(txt|png|jpe?g|gif|svg|webp|pdf|bin)|(.*\/)?[^./]+)$/i;

/** JavaScript or TypeScript that runs, so not a declaration file. */
export function isScript(path: string): boolean {
  return SCRIPT.test(path) && !DECLARATION.test(path);
}

/** A test, or a helper, fixture or snapshot of one. */
export function isTest(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path);
}

/** Text or pictures for people. Manifests, and code in a docs folder, are not docs. */
export function isDocs(path: string): boolean {
  return !isTest(path) && (PROSE.test(path) || DOCS_ASSET.test(path));
}

/** Decides which packages are installed. */
export function isLockFile(path: string): boolean {
  return /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|go\.sum|[\w.]+\.lock)$/.test(path);
}
