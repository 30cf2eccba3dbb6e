import type { Command } from '../workspace/commands.ts';
import type { Job, Tree } from '../workspace/tree.ts';
import type { TestRun } from './results.ts';

export interface TestOptions extends Pick<Job, 'files' | 'env' | 'background' | 'signal'> {
  /** Run only these test files, where the runner allows it. Others may run too. */
  only?: string[];
}

/** Runs a test command to its end, with the policy's services. `reports` holds whatever the job wrote for us. */
export async function runTests(
  tree: Tree,
  command: Command,
  { only: _, ...options }: TestOptions,
): Promise<{ run: TestRun; reports: Map<string, string> }> {
  const job = { ...options, command: command.run, timeoutMs: command.timeoutMs, own: true, services: true };
  const { reports, ...outcome } = await tree.run(job);
  return { run: { ...outcome, runners: [], tests: [] }, reports };
}
