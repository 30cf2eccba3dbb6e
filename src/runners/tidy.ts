import { stripVTControlCharacters } from 'node:util';
import { REPO_INSIDE } from '../sandbox/bubblewrap.ts';
import { isRepositoryPath } from '../workspace/tree.ts';
import { shorten } from './records.ts';
import { type TestResult, testKey } from './results.ts';

const MAX_NAME = 1000;
/** Under `--no-sandbox` each run has a root of its own, which ends as the sandbox's does. */
const ROOT = new RegExp(`(?<![^\\s'"(=])(?:file://)?(?:/[^\\s/'"()=]+)*?${REPO_INSIDE}/`, 'g');

export function tidyPath(file: string): string {
  if (file.length > MAX_NAME) return '';
  const relative = file.replace(ROOT, '').replace(/^\.\//, '');
  return isRepositoryPath(relative) ? relative : '';
}

function lineIn(message: string | undefined, file: string): number | undefined {
  const at = file && message ? message.indexOf(`${file}:`) : -1;
  if (at === -1) return undefined;
  return Number(message?.slice(at + file.length + 1).match(/^\d{1,7}/)?.[0]) || undefined;
}

function tidy(result: TestResult): TestResult {
  const { kind, status } = result;
  const file = tidyPath(result.file);
  const name = shorten(result.name, MAX_NAME).replace(ROOT, '');
  const message = result.message && stripVTControlCharacters(shorten(result.message)).trim();
  const line = result.line ?? lineIn(message, file);
  return { kind, file, name, status, ...(message ? { message } : {}), ...(line ? { line } : {}) };
}

/** Bounds every field and makes keys unique: repeated titles are numbered in order, and a file fails only once. */
export function tidyResults(results: TestResult[]): TestResult[] {
  const byKey = new Map<string, TestResult>();
  const repeats = new Map<string, number>();
  for (const result of results.map(tidy)) {
    const [key, name] = [testKey(result), result.name];
    if (result.kind === 'file' && byKey.has(key)) continue;
    while (byKey.has(testKey(result))) {
      repeats.set(key, (repeats.get(key) ?? 1) + 1);
      result.name = `${name} (${repeats.get(key)})`;
    }
    byKey.set(testKey(result), result);
  }
  return [...byKey.values()];
}
