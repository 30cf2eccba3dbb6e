import type { TestRun } from '../../src/runners/results.ts';
import { runTests, type TestOptions } from '../../src/runners/run-tests.ts';
import { withFrameworks } from '../support/frameworks.ts';
import { type Files, pullRequest } from '../support/repository.ts';
import { withContext } from '../support/run.ts';

interface Options extends TestOptions {
  run?: string;
  junit?: string[];
  timeoutMs?: number;
  sandbox?: boolean;
}

export function runIn(files: Files, options: Options = {}) {
  const { run = 'npm test', junit = [], timeoutMs = 120_000, sandbox = true, ...rest } = options;
  return withContext(
    pullRequest({}, files),
    async ({ workspace, frozen }) => {
      const { tree } = await workspace.installed(frozen.head);
      return (await runTests(tree, { run, junit, timeoutMs }, rest)).run;
    },
    { ...withFrameworks, sandbox },
  );
}

/** One sorted line for each result, which is easy to compare and to read. */
export function listed({ tests }: Pick<TestRun, 'tests'>) {
  return tests.map(({ kind, status, file, name }) => [status, kind, file, name].filter(Boolean).join(' ')).sort();
}
