import type { Outcome } from '../sandbox/sandbox.ts';

/** The message of a file whose process died. The files after it may never have started. */
export const CRASHED = 'The process ended before the file was finished.';

export interface TestResult {
  /**
   * `file`: a test file that failed outside any test, as on a syntax error or in a hook.
   * `step`: one command of a script's chain that gave no per-test results, such as the linter in `eslint . && jest`.
   */
  kind: 'test' | 'file' | 'step';
  /** From the repository's root. Empty where the runner does not say. */
  file: string;
  /**
   * Its suites and title joined by ` > `; for a file, empty; for a step, the command, after `folder: ` in a workspace.
   * Unique within a file and run.
   */
  name: string;
  /** `skipped` also covers todo, pending and filtered-out tests. */
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed, with the stack where there is one. */
  message?: string;
  line?: number;
}

/** One run of a test command. It is plain JSON, so it can be cached. */
export interface TestRun extends Outcome {
  /** The policy's `setup` failed, so no test started. */
  setupFailed: boolean;
  /** The frameworks or formats that were recognised, even if they then ran no test. Empty: only the exit code speaks. */
  runners: string[];
  tests: TestResult[];
  /** After a timeout, the test files that were still running. */
  unfinished?: string[];
}

/** The same test has the same key on the base and on the head. */
export function testKey({ kind, file, name }: TestResult): string {
  return `${kind}\0${file}\0${name}`;
}
