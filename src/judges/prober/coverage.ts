import type { Context } from '../../context.ts';
import { isScript, isTest } from '../../freeze/file-kinds.ts';
import { CRASHED, type TestRun, testKey } from '../../runners/results.ts';
import { runTests } from '../../runners/run-tests.ts';
import { WHOLE_COMMAND } from '../../runners/study/protocol.ts';
import type { Command } from '../../workspace/commands.ts';
import type { Job, JobResult, Tree } from '../../workspace/tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Mark } from './instrument.ts';
import type { Unit } from './mutation/plan.ts';
import { readStudy, type Study } from './mutation/units.ts';
import { recordCalls } from './seeds/record-calls.ts';
import { changedScripts, findTargets } from './targets.ts';
import { reachOfTests, type TestReach } from './test-reach.ts';
import { type WovenChange, weaveChange, withoutTypeChecks } from './woven-change.ts';

/** All that mutation needs. */
export interface Bench extends Pick<WovenChange, 'mutants' | 'found'> {
  /** As the coverage run left it, with its caches. */
  tree: Tree;
  /** To lay over it. */
  files: Record<string, string>;
  units: Unit[];
  except: string[];
}

/** What the head's tests do with the changed code. */
export interface Coverage {
  /** By id, as `instrument` numbers them for `changedScripts`. */
  marks: Mark[];
  /** The marks that any test ran. */
  reached: Set<number>;
  /** The marks that passing tests ran, in the test files which the change added or updated. */
  reachedByOwnTests: Set<number>;
  /** Why tests may run more of a changed file than `reached` shows. Undefined where it can be trusted. */
  doubtAbout(file: string): string | undefined;
  /** What the run wrote to `$PAIR_VERIFY_OUT`. Empty if no test ran. */
  reports: Map<string, string>;
  /** Or why there is nothing to mutate. */
  bench: Bench | string;
}

interface Observed {
  woven: WovenChange;
  run: TestRun;
  reports: Map<string, string>;
  study: Study;
  bench: Bench;
}

const MUTANTS_A_SECOND = 10;

/** The last pass over the sources. It may add files, and must keep every line's number. */
async function lastPass({ frozen }: Context, files: Record<string, string>): Promise<Record<string, string>> {
  const called = (await findTargets(frozen)).targets.map(({ file }) => file).filter(isScript);
  const sources = { ...Object.fromEntries(await frozen.repo.readAll(frozen.head, called)), ...files };
  return Object.fromEntries(Object.entries(sources).map(([path, source]) => [path, recordCalls(path, source)]));
}

/** Tests that run built code see the marks only if it is built from them. Undefined if that fails. */
async function treeFor(context: Context, files: Record<string, string>, reach: TestReach): Promise<Tree | undefined> {
  const { frozen, workspace, signal } = context;
  const { build } = await workspace.commandsAt(frozen.head);
  if (!build || !reach.usesBuild) return (await workspace.built(frozen.head)).tree;
  const job = { command: build.run, timeoutMs: build.timeoutMs, files, own: true, background: true, signal };
  const { result, tree } = await (await workspace.installed(frozen.head)).tree.extend(job);
  return result.exitCode === 0 ? tree : undefined;
}

async function observe(
  context: Context,
  command: Command,
  woven: WovenChange,
  reach: TestReach,
  records: boolean,
): Promise<Observed | undefined> {
  const { frozen, signal } = context;
  const passed = records ? await lastPass(context, woven.files) : woven.files;
  const files = withoutTypeChecks(passed, woven.mutants);
  const before = await treeFor(context, files, reach);
  if (!before) return undefined;
  let tree = before;
  async function runAndKeep(job: Job): Promise<JobResult> {
    const extended = await tree.extend(job);
    tree = extended.tree;
    return extended.result;
  }
  const except = reach.unrelated;
  const { run, reports } = await runTests({ run: runAndKeep }, command, {
    files,
    except,
    study: true,
    background: true,
    signal,
  });
  const study = readStudy(reports, command.run, run.wallMs);
  // Mutation has no use for the last pass, and would only be slowed by it.
  const originals = Object.fromEntries(await frozen.repo.readAll(frozen.head, Object.keys(passed)));
  const plain = withoutTypeChecks({ ...originals, ...woven.files }, woven.mutants);
  const bench = { tree, files: plain, units: study.units, except, mutants: woven.mutants, found: woven.found };
  return { woven, run, reports, study, bench };
}

/** Whether the tests did over the instrumented code what they do over the head. A step, such as a size check, need not. */
function isFaithful(run: TestRun, plain: TestRun): boolean {
  const failures = ({ tests }: TestRun): string[] =>
    tests.filter(({ kind, status }) => kind !== 'step' && status === 'failed').map(testKey);
  const known = new Set(failures(plain));
  const hasResults = run.tests.some(({ kind }) => kind === 'test');
  return (
    !run.timedOut && failures(run).every((key) => known.has(key)) && (hasResults || run.exitCode === plain.exitCode)
  );
}

function marksOfOwnTests({ frozen }: Context, { run, study }: Observed): number[] {
  const written = frozen.files.filter(
    ({ path, status, hunks }) => isTest(path) && isScript(path) && status !== 'deleted' && hunks.length > 0,
  );
  const own = new Set(written.map(({ path }) => path));
  return study.units.flatMap(({ id, tests, red, outside }) => {
    const isOwn = id === WHOLE_COMMAND ? own.size > 0 && run.exitCode === 0 : own.has(id) && red.length === 0;
    return [...(isOwn ? outside : []), ...tests.filter(({ file }) => own.has(file)).flatMap(({ sites }) => sites)];
  });
}

function doubtAbout(file: string, { woven, run, study }: Observed, reach: TestReach): string | undefined {
  if (study.usedBrowser || reach.usesBrowser || /\b(karma|cypress|playwright|wtr)\b/.test(run.output)) {
    return 'some tests run in a browser';
  }
  if (study.reached.has(Number(woven.loads.get(file)))) return undefined;
  const isFollowed = study.units.length > 0 || reach.unrelated.length > 0;
  return isFollowed && !reach.mayRunUnseen(file)
    ? undefined
    : 'no test was seen to load it, though one may run it in another way';
}

async function gather(context: Context): Promise<Coverage> {
  const { frozen, workspace, runs } = context;
  const scripts = changedScripts(frozen.files);
  const paths = scripts.map(({ path }) => path);
  const sources = await frozen.repo.readAll(frozen.head, paths);
  const { mutate, seconds } = frozen.policy.prober;
  const woven = weaveChange(scripts, sources, mutate ? Math.ceil(seconds * MUTANTS_A_SECOND) : 0);
  const { marks } = woven;
  const unobserved = (why: string): Coverage => ({
    marks,
    reached: new Set(),
    reachedByOwnTests: new Set(),
    doubtAbout: () => why,
    reports: new Map(),
    bench: why,
  });
  const command = (await workspace.commandsAt(frozen.head)).test;
  if (Object.keys(woven.files).length === 0) return unobserved('no JavaScript or TypeScript that runs was changed');
  if (!command) return unobserved('there is no test command');
  const { failure, build } = await runs.prepare(frozen.head);
  if (failure || (build && build.exitCode !== 0))
    return unobserved(`the head did not ${failure ? 'install' : 'build'}`);
  // The solo arm's own run comes first, so that it has the machine, and so that no test here times out for its sake.
  const plain = await runs.tests({ commit: frozen.head, command });
  const hasCrashed = plain.tests.some(({ message }) => message === CRASHED);
  if (plain.timedOut || plain.setupFailed || hasCrashed) return unobserved('the tests did not run to their end');

  context.progress('finding the changed lines that tests reach');
  const testFiles = [...new Set(plain.tests.map(({ file }) => file).filter(Boolean))];
  const reach = await reachOfTests(frozen, testFiles, paths);
  async function attempt(change: WovenChange, within: TestReach, records: boolean): Promise<Observed | undefined> {
    const observed = await observe(context, command as Command, change, within, records);
    return observed && isFaithful(observed.run, plain) ? observed : undefined;
  }
  const first = await attempt(woven, reach, true);
  const seen = first ?? (await attempt(weaveChange(scripts, sources, 0), { ...reach, unrelated: [] }, false));
  const broken = 'the tests or the build fail on instrumented code';
  if (!seen) return unobserved(broken);

  const areMarks = (sites: Iterable<number>): Set<number> => new Set([...sites].filter((site) => site in marks));
  return {
    marks,
    reached: areMarks(seen.study.reached),
    reachedByOwnTests: areMarks(marksOfOwnTests(context, seen)),
    doubtAbout: (file) => doubtAbout(file, seen, reach),
    reports: seen.reports,
    bench: first?.bench ?? broken,
  };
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
