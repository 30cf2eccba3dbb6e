import { posix } from 'node:path';
import { memo } from '../../../memo.ts';
import type { Case } from '../cases.ts';
import { stemOf } from '../touched.ts';
import { titleOf } from '../words.ts';
import { type Entry, givesReason, looksLikeTestFile } from './entries.ts';

export interface Retirement {
  /** The author's words. */
  text: string;
  /** Each named replacement that is no passing test, with what is wrong. */
  faults: { name: string; problem: string }[];
}

function namesOfFile(path: string): string[] {
  const parts = path.split('/');
  const tails = parts.map((_, index) => parts.slice(index).join('/'));
  return path ? [...tails, `./${path}`, stemOf(path), posix.parse(path).name] : [];
}

function namesOfTest({ result, file }: Case): string[] {
  if (result.kind !== 'test') return [];
  const parts = result.name.split(' > ');
  return [result.name, parts.join(' '), parts.join(' › '), `${file}::${titleOf(result.name)}`, ...parts];
}

function indexBy<Item>(items: Item[], namesOf: (item: Item) => string[]): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) {
    for (const name of new Set(namesOf(item).map((given) => given.toLowerCase()))) {
      if (!index.has(name)) index.set(name, []);
      index.get(name)?.push(item);
    }
  }
  return index;
}

/** Which of the `lost` tests the entries retire. `running` are the head's tests, and `paths` its files. */
export function retirementsOf<Lost extends Case>(
  entries: Entry[],
  lost: Lost[],
  running: Case[],
  paths: string[],
): Map<Lost, Retirement> {
  const retired = new Map<Lost, Retirement>();
  if (entries.length === 0) return retired;
  const [byTitle, byFile] = [indexBy(lost, namesOfTest), indexBy(lost, ({ file }) => namesOfFile(file))];
  const onHead = indexBy(running, (test) => [...namesOfTest(test), ...namesOfFile(test.file)]);
  const files = indexBy(paths.filter(looksLikeTestFile), namesOfFile);
  // A title of three words or more needs no quotes.
  const longTitles = [...new Set(lost.map(({ result }) => titleOf(result.name).toLowerCase()))].filter(
    (title) => title.split(' ').length >= 3,
  );

  /** Undefined for a name that passes, and `prose` for one that is not meant as a test. */
  const problemWith = memo((name: string): string | undefined => {
    const key = name.toLowerCase();
    const titled = key.includes(' ') ? running.filter(({ result }) => result.name.toLowerCase().includes(key)) : [];
    const statuses = (onHead.get(key) ?? titled).map(({ result }) => result.status);
    if (statuses.includes('failed')) return 'fails on the head';
    if (statuses.length > 0) return statuses.includes('passed') ? undefined : 'is skipped on the head';
    if (files.has(key)) return running.length > 0 ? 'is not run by the test command' : undefined;
    const isTitle = /^[\p{L}\d][^(){}=]* [^(){}=]*$/u.test(name) && !/^(npm|pnpm|yarn|npx|node|make) /.test(name);
    return looksLikeTestFile(name) || isTitle ? 'does not exist' : 'prose';
  });

  for (const { text, subjects, replacements, prose } of entries) {
    const keys = subjects.map((name) => name.toLowerCase());
    const lower = prose.toLowerCase();
    const bare = longTitles.filter((title) => lower.includes(title));
    const titled = [...keys, ...bare].flatMap((key) => byTitle.get(key) ?? []);
    // Beside a title, a file only says where that test was.
    const named = titled.length > 0 ? titled : keys.flatMap((key) => byFile.get(key) ?? []);
    if (named.length === 0) continue;
    const tests = replacements.filter((name) => problemWith(name) !== 'prose');
    const explanation = bare.reduce((rest, title) => rest.replace(title, ''), lower);
    if (tests.length === 0 && !givesReason(explanation)) continue;
    const faults = tests.flatMap((name) => {
      const problem = problemWith(name);
      return problem ? [{ name, problem }] : [];
    });
    for (const test of named) if (faults.length > 0 || !retired.has(test)) retired.set(test, { text, faults });
  }
  return retired;
}
