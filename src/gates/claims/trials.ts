import type { Context } from '../../context.ts';
import { memo } from '../../memo.ts';
import type { TestRun } from '../../runners/results.ts';
import type { Outcome } from '../../sandbox/sandbox.ts';
import type { CommandName } from '../../workspace/commands.ts';
import { readProject } from '../../workspace/install/project.ts';
import { planFor, type Sides } from '../commands/sides.ts';
import type { Invocation } from '../runs.ts';
import { runnable } from './runnable.ts';

/** A claimed command that may be run, on either side. */
export interface Trial {
  sides: Sides;
  run(invocation: Invocation): Promise<TestRun>;
}

/** Gives the trial for a command line, or the reason why there is none. An empty line is the test command. */
export type Trials = (line: string) => Promise<Trial | string>;

const MAX_NEW_COMMANDS = 8;
const NEW_COMMAND_TIMEOUT_MS = 300_000;
const PLANNED = ['test', 'build', 'typecheck', 'lint'] as const;

function asTestRun(outcome: Outcome): TestRun {
  return { ...outcome, setupFailed: false, runners: [], tests: [] };
}

/** Starts a command just as the commands gate does, so that both get one run. */
function runnerFor({ runs }: Context, name: CommandName): Trial['run'] {
  if (name === 'test') return runs.tests;
  return async (invocation) => {
    const { build } = await runs.prepare(invocation.commit);
    const isBuild = !invocation.repeat && build?.command === invocation.command.run;
    return asTestRun(isBuild ? build : await runs.plain(invocation));
  };
}

/** Why a command's result on this commit would say nothing about the command. */
export async function obstacleTo({ runs }: Context, { commit, command }: Invocation): Promise<string | undefined> {
  const { failure, build } = await runs.prepare(commit);
  if (failure) return 'the install failed';
  return build && build.exitCode !== 0 && build.command !== command.run ? 'the build failed' : undefined;
}

export function openTrials(context: Context): Trials {
  const { frozen, workspace, runs } = context;
  const projectAt = memo((commit: string) => readProject(frozen.repo, commit));
  const started = new Set<string>();

  async function planned(run: string | undefined): Promise<Trial | undefined> {
    const commands = await workspace.commandsAt(frozen.head);
    const name = PLANNED.find((one) => run !== undefined && commands[one]?.run === run);
    const sides = name && (await planFor(context, name)).own;
    return sides && { sides, run: runnerFor(context, name) };
  }

  async function find(line: string): Promise<Trial | string> {
    const { test } = await workspace.commandsAt(frozen.head);
    if (!line) return (await planned(test?.run)) ?? 'there is no test command';
    const { run, refusal } = runnable(line, await projectAt(frozen.head), test?.run);
    const known = (await planned(line)) ?? (await planned(run));
    if (known) return known;
    if (run === undefined || refusal) return `\`${line}\` was not run: ${refusal}`;
    if (!workspace.isolated) return `\`${line}\` was not run: there is no sandbox`;
    if (!started.has(run) && started.size >= MAX_NEW_COMMANDS)
      return `\`${line}\` was not run: claims start at most ${MAX_NEW_COMMANDS} commands`;
    started.add(run);
    const command = { run, timeoutMs: Math.min(test?.timeoutMs ?? Infinity, NEW_COMMAND_TIMEOUT_MS), junit: [] };
    const onBase = runnable(line, await projectAt(frozen.base), test?.run);
    const base = onBase.run === run && !onBase.refusal ? { commit: frozen.base, command } : undefined;
    return { sides: { head: { commit: frozen.head, command }, base }, run: runs.tests };
  }

  return memo(async (line: string) => {
    const trial = await find(line);
    return typeof trial === 'string' ? trial : ((await obstacleTo(context, trial.sides.head)) ?? trial);
  });
}
