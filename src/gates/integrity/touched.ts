import { posix } from 'node:path';
import type { ChangedFile } from '../../freeze/diff.ts';
import { isDocs, isTest } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { parseManifest } from '../../freeze/manifests.ts';

export const ID = 'test-integrity';

const RUNNER_CONFIG =
  /(^|\/)((jest|vitest|vite|ava|karma)[.-]([\w.-]*\.)?(config|conf|workspace|projects|setup)\.\w+|setupTests\.\w+|\.mocharc(\.\w+)?|mocha\.opts|\.taprc|\.borp\.ya?ml|node\.config\.json|conftest\.py|pytest\.ini|tox\.ini|\.rspec|phpunit\.xml(\.dist)?)$/;
/** These hold other settings too. */
const SHARED_CONFIG = /(^|\/)(pyproject\.toml|setup\.cfg|Makefile|pnpm-workspace\.yaml)$/;
const SELECTS_TESTS = /test|addopts|ignore|deselect|^\s*- /i;
const RUNNER_FIELDS = ['jest', 'mocha', 'ava', 'tap'];

/** What a change does to the tests' side of a repository. */
export interface Touched {
  /** Tests, helpers, fixtures and snapshots. */
  tests: ChangedFile[];
  config: ChangedFile[];
  /** The head's manifests with the base's scripts and runner settings put back, where those differ. */
  manifests: Record<string, string>;
  /** The runner's settings differ, in a file of their own or a manifest. */
  reconfigured: boolean;
  /** Everything else but docs. */
  code: ChangedFile[];
}

export function isSnapshot(path: string): boolean {
  return /\.snap(shot)?$|(^|\/)(__snapshots__|(tap-)?snapshots)\//.test(path);
}

/** `test/cart.test.js` is `cart`. */
export function stemOf(path: string): string {
  return posix.basename(path).replace(/(?!^)\..*/s, '');
}

export function editedLines({ hunks }: ChangedFile, side: 'added' | 'removed'): string[] {
  return hunks.flatMap((hunk) => hunk[side]);
}

function isConfig(file: ChangedFile): boolean {
  if (RUNNER_CONFIG.test(file.path) || RUNNER_CONFIG.test(file.basePath)) return true;
  const edited = (side: 'added' | 'removed'): boolean =>
    editedLines(file, side).some((line) => SELECTS_TESTS.test(line));
  return SHARED_CONFIG.test(file.path) && (edited('added') || edited('removed'));
}

export async function readTouched({ repo, base, head, files }: Frozen): Promise<Touched> {
  const touched: Touched = { tests: [], config: [], manifests: {}, reconfigured: false, code: [] };
  for (const file of files) {
    if (isConfig(file)) touched.config.push(file);
    else if (isTest(file.basePath) || isTest(file.path)) touched.tests.push(file);
    else if (!isDocs(file.path)) touched.code.push(file);
  }
  touched.reconfigured = touched.config.length > 0;
  const paths = touched.code.map(({ path }) => path).filter((path) => posix.basename(path) === 'package.json');
  const [before, after] = await Promise.all([repo.readAll(base, paths), repo.readAll(head, paths)]);
  for (const path of paths) {
    const [old, now] = [parseManifest(before.get(path)), parseManifest(after.get(path))];
    if (!old || !now) continue;
    const differs = (field: string): boolean => JSON.stringify(old[field]) !== JSON.stringify(now[field]);
    const fields = RUNNER_FIELDS.filter(differs);
    if (fields.length === 0 && !differs('scripts')) continue;
    touched.reconfigured ||= fields.length > 0;
    const settings = Object.fromEntries(fields.map((field) => [field, old[field]]));
    const scripts = { ...Object(now.scripts), ...Object(old.scripts) };
    touched.manifests[path] = `${JSON.stringify({ ...now, ...settings, scripts }, null, 2)}\n`;
  }
  return touched;
}
