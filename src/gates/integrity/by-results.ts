import { posix } from 'node:path';
import type { ChangedFile } from '../../freeze/diff.ts';
import { parseManifest } from '../../freeze/manifests.ts';
import type { TestRun } from '../../runners/results.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { Invocation } from '../runs.ts';
import { type Case, casesOf } from './cases.ts';
import { type Fate, fatesOf } from './fates.ts';
import { reproduced, type Setting, type Trial, tryOldTests } from './old-tests.ts';
import { rule } from './ruling.ts';
import { isSnapshot, stemOf } from './touched.ts';
import { groupBy } from './words.ts';

/** Past this many changed helpers and fixtures, only the test files that changed themselves count as altered. */
const MAX_TRACED = 200;

/** Each test file of the base that is among `altering`, or names one of them, with those files. */
async function alteredFiles(
  { context }: Setting,
  before: Case[],
  altering: ChangedFile[],
): Promise<Map<string, ChangedFile[]>> {
  const testFiles = new Set(before.map(({ file }) => file));
  const altered = new Map(
    altering.filter(({ basePath }) => testFiles.has(basePath)).map((file) => [file.basePath, [file]]),
  );
  const support = altering.filter(({ basePath, status }) => !testFiles.has(basePath) && status !== 'added');
  const nameOf = ({ basePath }: ChangedFile): string =>
    stemOf(basePath) === 'index' ? posix.basename(posix.dirname(basePath)) : stemOf(basePath);
  const snapshots = groupBy(
    support.filter(({ basePath }) => isSnapshot(basePath)),
    nameOf,
  );
  const helpers = support.filter(({ basePath }) => !isSnapshot(basePath)).slice(0, MAX_TRACED);
  const texts = await context.frozen.repo.readAll(context.frozen.base, helpers.length > 0 ? testFiles : []);
  for (const path of testFiles) {
    const mentioned = helpers.filter((file) => texts.get(path)?.includes(nameOf(file)));
    const used = [...(snapshots.get(stemOf(path)) ?? []), ...mentioned];
    if (used.length > 0) altered.set(path, [...(altered.get(path) ?? []), ...used]);
  }
  return altered;
}

export interface Results {
  base: TestRun;
  head: TestRun;
  /** The head under the tip's test script, where that differs from its own. */
  underTip?: Invocation;
}

/** A chain that shrinks to one command reports no steps, so the base's steps that its scripts still have stand in. */
async function withLoneStep({ context: { frozen } }: Setting, { base, head }: Results): Promise<TestRun> {
  if (head.tests.length > 0) return head;
  const scripts = Object.values(Object(parseManifest(await frozen.repo.read(frozen.head, 'package.json'))?.scripts));
  return { ...head, tests: base.tests.filter(({ kind, name }) => kind === 'step' && scripts.includes(name)) };
}

/** Compares the two sides test by test. `altering` are the changed files that may alter an old test. */
export async function compareResults(setting: Setting, results: Results, altering: ChangedFile[]): Promise<Evidence> {
  const { sources, touched } = setting;
  const [before, after] = [
    casesOf(results.base, sources.base),
    casesOf(await withLoneStep(setting, results), sources.head),
  ];
  const altered = await alteredFiles(setting, before, altering);
  const fates = fatesOf({ before, after, files: touched.tests, sources, altered });

  // An untouched file that still runs may name its tests after the code's data, or the time.
  const stillRun = new Set(after.map(({ file }) => file));
  const selects =
    touched.reconfigured || Boolean(results.underTip) || altering.some(({ status }) => status === 'added');
  const generated = ({ loss, file }: Fate): boolean =>
    loss === 'left out of the run' && !selects && stillRun.has(file) && !altered.has(file);

  const { trials, invocation } = await tryOldTests(
    setting,
    fates.filter((fate) => !generated(fate)),
  );
  return rule(setting, {
    trials,
    after,
    altered,
    prove: (failing: Trial[]) => reproduced(setting, { trials: failing, invocation }),
  });
}
