import type { ChangedFile } from '../../freeze/diff.ts';
import type { TestResult, TestRun } from '../../runners/results.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import { lackIn } from '../commands/lack.ts';
import { isGreen } from '../commands/test-blame.ts';
import type { Results } from './by-results.ts';
import { goneNames, lacksGoneName } from './failures.ts';
import type { Fate, Loss } from './fates.ts';
import type { Setting, Trial } from './old-tests.ts';
import { rule } from './ruling.ts';
import type { Sources } from './sources.ts';
import type { Assertion } from './syntax/outline.ts';
import { weakeningOf, without } from './syntax/weakening.ts';
import { editedLines } from './touched.ts';

/** Each file takes a whole run of the command, since an exit code cannot say which one failed. */
const MAX_RUNS = 5;

/** Tells what a file lost that no other file gained. */
function lossesAmong(files: ChangedFile[], { base, head }: Sources): (file: ChangedFile) => Loss | undefined {
  const now = ({ path }: ChangedFile): Assertion[] => head.outline(path)?.whole.assertions ?? [];
  const gained = files.flatMap((file) => without(now(file), base.outline(file.basePath)?.whole.assertions ?? []));
  const moved = new Set(files.flatMap((file) => editedLines(file, 'added')).map((line) => line.trim()));
  return (file) => {
    const old = base.outline(file.basePath)?.whole.assertions;
    const checks = editedLines(file, 'removed').filter((line) => /assert|expect|\btest |\[ |exit 1/i.test(line));
    const cut = editedLines(file, 'added').length === 0 && checks.some((line) => !moved.has(line.trim()));
    const byLines = cut ? 'cut short' : undefined;
    const loss = old ? weakeningOf(old, now(file), gained) : byLines;
    return loss && file.status === 'deleted' ? 'deleted' : loss;
  };
}

/** With no per-test results, a file that lost assertions is put back alone, and must turn the command from green to red. */
export async function compareExitCodes(setting: Setting, results: Results, altering: ChangedFile[]): Promise<Evidence> {
  const { context, touched, sources, base } = setting;
  const { runs, frozen } = context;
  const lossOf = lossesAmong(touched.tests, sources);
  const fates = altering.flatMap((file): Fate[] => {
    const loss = lossOf(file);
    const result: TestResult = { kind: 'file', file: file.basePath, name: '', status: 'passed' };
    const shape = sources.base.outline(file.basePath)?.whole;
    return loss ? [{ result, file: file.basePath, home: file.path, heirs: [], shape, loss }] : [];
  });
  const restoring = ({ file }: Fate, repeat: number): Promise<TestRun> =>
    runs.tests({
      commit: frozen.head,
      command: base.command,
      files: { ...touched.manifests, [file]: sources.base.texts.get(file) ?? null },
      repeat,
    });

  const gone = goneNames(touched.code);
  async function attempt(fate: Fate, index: number): Promise<Trial> {
    if (touched.code.length === 0) return { ...fate, outcome: 'passes' };
    if (index >= MAX_RUNS) return { ...fate, outcome: 'unknown' };
    const run = await restoring(fate, 0);
    if (isGreen(run)) return { ...fate, outcome: 'passes' };
    const failure: TestResult = { ...fate.result, status: 'failed', message: excerpt(run.output) };
    if (lacksGoneName(run.output, sources.base.texts.get(fate.file) ?? '', gone))
      return { ...fate, failure, outcome: 'orphaned' };
    // The base's script may fail for want of another file that went.
    const elsewhere = lackIn(run.output) || (results.underTip && !isGreen(await runs.tests(results.underTip)));
    return { ...fate, failure, outcome: elsewhere ? 'unknown' : 'fails' };
  }

  async function prove(failing: Trial[]): Promise<Set<Trial>> {
    const proven = new Set<Trial>();
    if (failing.length === 0 || !isGreen(await runs.tests({ ...base, repeat: 1 }))) return proven;
    for (const trial of failing) if (!isGreen(await restoring(trial, 1))) proven.add(trial);
    return proven;
  }

  const trials: Trial[] = [];
  for (const [index, fate] of fates.entries()) trials.push(await attempt(fate, index));
  const notes = ['The test command gives no per-test results, so old tests were compared file by file.'];
  return { ...(await rule(setting, { trials, after: [], altered: new Map(), prove })), notes };
}
