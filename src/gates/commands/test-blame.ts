import type { ChangedFile } from '../../freeze/diff.ts';
import { type TestResult, type TestRun, testKey } from '../../runners/results.ts';

export function failuresOf(run: TestRun): TestResult[] {
  return run.tests.filter(({ status }) => status === 'failed');
}

export function passedIn(run: TestRun): TestResult[] {
  return run.tests.filter(({ kind, status }) => kind === 'test' && status === 'passed');
}

export function isGreen(run: TestRun): boolean {
  return run.exitCode === 0 && failuresOf(run).length === 0;
}

/** Looks a test of the head up in a run. For a run of the base, `files` undoes the change's renames. */
export function lookUpIn(run: TestRun, files: ChangedFile[] = []): (test: TestResult) => TestResult | undefined {
  const results = new Map(run.tests.map((test) => [testKey(test), test]));
  const oldPaths = new Map(files.map(({ path, basePath }) => [path, basePath]));
  return (test) => results.get(testKey({ ...test, file: oldPaths.get(test.file) ?? test.file }));
}

/**
 * What one run of the base says about a failure on the head.
 * `red`: it failed there too, or could not run there. `new`: the base has no such test, or skips it.
 */
export function standingOnBase(
  base: TestRun | undefined,
  files: ChangedFile[],
): (test: TestResult) => 'green' | 'red' | 'new' {
  if (!base) return () => 'new';
  const lookUp = lookUpIn(base, files);
  const touched = new Set(files.map(({ path }) => path));
  const added = new Set(files.filter(({ status }) => status === 'added').map(({ path }) => path));
  const ranSomething = new Set(passedIn(base).map(({ file }) => file));
  const oldPaths = new Map(files.map(({ path, basePath }) => [path, basePath]));
  // A test that moved to another file is still the test that failed.
  const stillThere = new Set(files.filter(({ status }) => status !== 'added').map(({ basePath }) => basePath));
  const movable = new Set(
    failuresOf(base)
      .filter((test) => test.kind === 'test' && stillThere.has(test.file))
      .map(({ name }) => name),
  );
  const baseRanNothing = base.exitCode !== 0 && !base.tests.some(({ kind }) => kind === 'test');

  return (test) => {
    const before = lookUp(test);
    if (before) return ({ passed: 'green', failed: 'red', skipped: 'new' } as const)[before.status];
    if (test.kind === 'test' && touched.has(test.file) && movable.has(test.name)) return 'red';
    if (added.has(test.file)) return 'new';
    if (lookUp({ ...test, kind: 'file', name: '' })?.status === 'failed') return 'red';
    if ((baseRanNothing || base.timedOut) && !touched.has(test.file)) return 'red';
    const loadedBefore = test.kind === 'file' && ranSomething.has(oldPaths.get(test.file) ?? test.file);
    return loadedBefore ? 'green' : 'new';
  };
}
