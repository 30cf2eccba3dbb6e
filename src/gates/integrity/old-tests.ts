import { posix } from 'node:path';
import type { Context } from '../../context.ts';
import { isScript } from '../../freeze/file-kinds.ts';
import type { TestResult, TestRun } from '../../runners/results.ts';
import { lackIn } from '../commands/lack.ts';
import { lookUpIn } from '../commands/test-blame.ts';
import { failAgain, flakyOnBase, narrowed } from '../commands/test-failures.ts';
import type { Invocation } from '../runs.ts';
import { failsByAssertion, goneNames, lacksGoneName } from './failures.ts';
import type { Fate } from './fates.ts';
import type { Sources } from './sources.ts';
import { withoutImport } from './syntax/imports.ts';
import type { Touched } from './touched.ts';

const MISSING_EXPORT = /(?:export named|Named export) '([\w$]+)'/;
const MAX_REPAIRS = 2;

/**
 * How the base's version of a test does on the head's code.
 * `orphaned`: it uses a name or file that the change takes away. `unknown`: it could not be run fairly.
 */
export interface Trial extends Fate {
  outcome: 'passes' | 'fails' | 'orphaned' | 'unknown';
  failure?: TestResult;
}

export interface Setting {
  context: Context;
  touched: Touched;
  sources: Sources;
  base: Invocation;
}

/** The head with the base's tests, their configuration and their scripts. */
async function withOldTests({ context, touched, sources, base }: Setting): Promise<Invocation> {
  const { repo, head } = context.frozen;
  const oldConfig = touched.config.map(({ basePath }) => basePath);
  const files = {
    ...Object.fromEntries(touched.config.map(({ path }) => [path, null])),
    ...Object.fromEntries([...sources.base.texts, ...(await repo.readAll(base.commit, oldConfig))]),
    ...touched.manifests,
  };
  // A new test that focuses or exits would silence the old ones here too.
  const added = touched.tests.filter(({ path, status }) => status === 'added' && isScript(path));
  const silenced = added.filter(({ path }) => sources.head.outline(path)?.tests.length).map(({ path }) => [path, '']);
  return { commit: head, command: base.command, files: { ...Object.fromEntries(silenced), ...files } };
}

function readTrials({ touched, sources }: Setting, fates: Fate[], run: TestRun): Trial[] {
  const lookUp = lookUpIn(run);
  const gone = goneNames(touched.code);
  const unlaid = touched.tests.filter(({ kind, status }) => kind !== 'text' && status !== 'added');
  const unlaidNames = unlaid.map(({ basePath }) => posix.basename(basePath));
  const isUnchanged = ({ shape, heirs, loss }: Fate): boolean => !loss && heirs[0]?.shape?.body === shape?.body;
  // If a test that passes on the head unchanged crashes here, the old file's setup does not fit the head.
  const misfits = fates.filter((fate) => {
    const result = lookUp(fate.result);
    return isUnchanged(fate) && result?.status === 'failed' && !failsByAssertion(result.message);
  });
  const misfitFiles = new Set(misfits.map(({ file }) => file));

  return fates.map((fate): Trial => {
    const own = lookUp(fate.result);
    if (own?.status === 'passed') return { ...fate, outcome: 'passes' };
    const failure = own?.status === 'failed' ? own : lookUp({ ...fate.result, kind: 'file', name: '' });
    if (failure?.status !== 'failed') return { ...fate, outcome: 'unknown' };
    const [message = '', text = ''] = [failure.message, sources.base.texts.get(fate.file)];
    if (lacksGoneName(message, text, gone)) return { ...fate, failure, outcome: 'orphaned' };
    const doubtful = failure !== own || misfitFiles.has(fate.file);
    const unfair =
      lackIn(message) ||
      (doubtful && !failsByAssertion(message)) ||
      unlaidNames.some((name) => message.includes(name) || text.includes(name));
    return { ...fate, failure, outcome: unfair ? 'unknown' : 'fails' };
  });
}

/** One missing export keeps a whole module from loading. These are such files, with that import taken out. */
function repairedImports(run: TestRun, files: Invocation['files'] = {}): [string, string][] {
  return run.tests.flatMap(({ kind, file, message = '' }): [string, string][] => {
    const [name, text] = [MISSING_EXPORT.exec(message)?.[1], files[file]];
    const repaired = kind === 'file' && name && text && withoutImport(file, text, name);
    return repaired && repaired !== text ? [[file, repaired]] : [];
  });
}

export interface Tried {
  trials: Trial[];
  /** How they were run, if they were. */
  invocation?: Invocation;
}

/** Runs the base's version of these tests on the head's code, in one batch. */
export async function tryOldTests(setting: Setting, fates: Fate[]): Promise<Tried> {
  const { context, touched } = setting;
  // With the same code on both sides, the base's run has already answered.
  if (fates.length === 0 || touched.code.length === 0)
    return { trials: fates.map((fate) => ({ ...fate, outcome: 'passes' })) };
  const results = fates.map(({ result }) => result);
  let invocation = narrowed(await withOldTests(setting), results, 0);
  for (let repairs = 0; ; repairs++) {
    const run = await context.runs.tests(invocation);
    const repaired = repairedImports(run, invocation.files);
    if (repaired.length === 0 || repairs === MAX_REPAIRS)
      return { trials: readTrials(setting, fates, run), invocation };
    invocation = { ...invocation, files: { ...invocation.files, ...Object.fromEntries(repaired) } };
  }
}

/** Those of `trials` that fail on the head a second time, and pass on the base steadily, also when run alone. */
export async function reproduced({ context, base }: Setting, { trials, invocation }: Tried): Promise<Set<Trial>> {
  if (!invocation) return new Set();
  const failures = trials.flatMap(({ failure }) => failure ?? []);
  const again = new Set(await failAgain(context, invocation, failures));
  const repeated = trials.filter(({ failure }) => failure && again.has(failure));
  if (repeated.length === 0) return new Set();
  const results = repeated.map(({ result }) => result);
  const alone = lookUpIn(await context.runs.tests(narrowed(base, results, 1)));
  const flaky = await flakyOnBase(context, base, results);
  return new Set(repeated.filter(({ result }) => alone(result)?.status === 'passed' && !flaky.has(result)));
}
