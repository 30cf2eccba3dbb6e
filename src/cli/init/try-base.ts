import { freeze } from '../../freeze/freeze.ts';
import { lackIn } from '../../gates/commands/lack.ts';
import { planFor } from '../../gates/commands/sides.ts';
import { indent, printable } from '../../report/plain-text.ts';
import { contextFor, type RunOptions, withRun } from '../../run.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import type { Outcome } from '../../sandbox/sandbox.ts';

function describe(command: string, { exitCode, timedOut, output }: Outcome, messages: string[] = []): string {
  if (exitCode === 0) return `✓ ${command}`;
  const lack = lackIn([...messages, output].join('\n'));
  if (lack) return `✗ ${command} needs ${lack.what}, which the sandbox lacks.\n${indent(lack.remedy, '  ')}`;
  return `✗ ${command} ${timedOut ? 'timed out' : 'fails'} on the base.\n${indent(excerpt(output), '  ')}`;
}

/** Runs the commands of one commit in the sandbox, and says how each went. */
export function tryBase(repo: string, commit: string, options: RunOptions): Promise<string> {
  return withRun(repo, options, async (run) => {
    const frozen = await freeze({ repo, base: commit, head: commit, title: '' }, await run.scratch.make(), run.signal);
    const problem = frozen.policyProblem;
    if (problem) return `✗ ${problem.path}, line ${problem.line}: ${problem.message}`;
    const context = await contextFor(run, frozen);
    const { failure, build } = await context.runs.prepare(frozen.head);
    if (failure) return describe(failure.command, failure);
    const lines = build ? [describe(build.command, build)] : [];
    for (const name of ['typecheck', 'lint'] as const) {
      const { own } = await planFor(context, name);
      if (own) lines.push(describe(own.head.command.run, await context.runs.plain(own.head)));
    }
    const { own } = await planFor(context, 'test');
    if (!own) return [...lines, '✗ Found no test command. Name one as commands.test in the policy.'].join('\n');
    const tested = await context.runs.tests(own.head);
    const messages = tested.tests.flatMap(({ message }) => message ?? []);
    return [...lines, describe(own.head.command.run, tested, messages)].join('\n');
  }).then(printable);
}
