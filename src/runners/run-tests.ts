import type { Command } from '../workspace/commands.ts';
import type { Job, Tree } from '../workspace/tree.ts';
import { readJunitReports } from './junit-reports.ts';
import { type Found, readRecords } from './read-records.ts';
import { RECORDS_FILE } from './records.ts';
import { CRASHED, type TestRun } from './results.ts';
import { readTapSteps, stepResults } from './steps.ts';
import { testJob } from './test-job.ts';
import { tidyPath, tidyResults } from './tidy.ts';

export interface TestOptions extends Pick<Job, 'files' | 'env' | 'background' | 'signal'> {
  /** Run only these test files, where the runner allows it. Others may run too. */
  only?: string[];
  /** These test files need not run. */
  except?: string[];
  /** The code is instrumented, and the run is to note which test reaches which site. Linters are left out. */
  study?: boolean;
}

async function readResults(
  reports: Map<string, string>,
  command: Command,
  timedOut: boolean,
): Promise<Pick<TestRun, 'runners' | 'tests' | 'unfinished'>> {
  const records = readRecords(reports.get(RECORDS_FILE) ?? '');
  const tap = readTapSteps(records, reports);
  const native = [...records.results, ...(tap ?? [])];
  const junit = await readJunitReports(reports, command.junit, native);
  const crashed = records.unfinished.map(
    (at): Found => ({ ...at, kind: 'file', name: '', status: 'failed', message: CRASHED }),
  );
  const results = [...native, ...junit.results, ...(timedOut ? [] : crashed)];
  const started = [...records.runners.values()].flatMap((runners) => [...runners]);
  return {
    runners: [...new Set([...started, ...(tap ? ['tap'] : []), ...junit.runners])].sort(),
    tests: tidyResults([...results, ...stepResults(records.steps, results, reports)]),
    ...(timedOut ? { unfinished: records.unfinished.map(({ file }) => tidyPath(file)).filter(Boolean) } : {}),
  };
}

/** Runs a test command to its end, with the policy's services. `reports` holds whatever the job wrote for us. */
export async function runTests(
  tree: Pick<Tree, 'run'>,
  command: Command,
  { only, except, study = false, ...options }: TestOptions,
): Promise<{ run: TestRun; reports: Map<string, string> }> {
  const selection = only?.length ? { only } : except || study ? { except } : undefined;
  const script = testJob(command.run, selection, study);
  const job = { ...options, command: script, timeoutMs: command.timeoutMs, own: true, services: true };
  const { reports, ...outcome } = await tree.run(job);
  return { run: { ...outcome, ...(await readResults(reports, command, outcome.timedOut)) }, reports };
}
