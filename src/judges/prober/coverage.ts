import type { Context } from '../../context.ts';
import { isScript, isTest } from '../../freeze/file-kinds.ts';
import { runTests } from '../../runners/run-tests.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { instrument, type Mark, reachedMarks } from './instrument.ts';
import { changedScripts } from './targets.ts';

/** What the head's tests do with the changed code. */
export interface Coverage {
  /** By id, as `instrument` numbers them for `changedScripts`. */
  marks: Mark[];
  /** The marks that any test ran. */
  reached: Set<number>;
  /** The marks that passing tests ran, in the test files which the change added or updated. */
  reachedByOwnTests: Set<number>;
  /** What the run wrote to `$PAIR_VERIFY_OUT`. Empty if no test ran. */
  reports: Map<string, string>;
}

/** The last pass over the sources. It may add files, and must keep every line's number. */
async function lastPass(_context: Context, files: Record<string, string>): Promise<Record<string, string>> {
  return files;
}

async function gather(context: Context): Promise<Coverage> {
  const { frozen, workspace, progress, signal } = context;
  const scripts = changedScripts(frozen.files);
  const paths = scripts.map(({ path }) => path);
  const { files: marked, marks } = instrument(scripts, await frozen.repo.readAll(frozen.head, paths));
  const nothing: Coverage = { marks, reached: new Set(), reachedByOwnTests: new Set(), reports: new Map() };
  const command = (await workspace.commandsAt(frozen.head)).test;
  if (marks.length === 0 || !command) return nothing;
  const [{ tree }, files] = await Promise.all([workspace.built(frozen.head), lastPass(context, marked)]);
  progress('finding the changed lines that tests reach');
  const { reports } = await runTests(tree, command, { files, signal, background: true });
  const whole = { ...nothing, reached: reachedMarks(reports), reports };

  const only = frozen.files
    .filter(({ path, status, hunks }) => isTest(path) && isScript(path) && status !== 'deleted' && hunks.length > 0)
    .map(({ path }) => path);
  if (only.length === 0) return whole;
  const own = await runTests(tree, command, { only, files: marked, signal, background: true });
  const results = own.run.tests.filter(({ file }) => only.includes(file));
  const passed = own.run.exitCode === 0 || (results.length > 0 && results.every(({ status }) => status !== 'failed'));
  return passed ? { ...whole, reachedByOwnTests: reachedMarks(own.reports) } : whole;
}

const gathered = new WeakMap<Workspace, Promise<Coverage>>();

/** Runs the head's tests over the marked code, in the background, once for all who ask. */
export function coverageOf(context: Context): Promise<Coverage> {
  const coverage = gathered.get(context.workspace) ?? gather(context);
  gathered.set(context.workspace, coverage);
  return coverage;
}

/** The marks that the change's new and updated tests run. None, unless those tests pass. */
export async function marksUnderTest(context: Context): Promise<Set<number>> {
  return (await coverageOf(context)).reachedByOwnTests;
}
