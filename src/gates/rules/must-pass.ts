import type { Context } from '../../context.ts';
import type { TestRun } from '../../runners/results.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { checked, combine, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import type { Command } from '../../workspace/commands.ts';
import { lackIn } from '../commands/lack.ts';
import { howItFailed } from '../commands/plain.ts';
import { namesRemovedFile, scriptsOfTip } from '../commands/sides.ts';
import { failuresOf, isGreen } from '../commands/test-blame.ts';
import { nameSome } from '../commands/test-findings.ts';
import type { Invocation } from '../runs.ts';

const TIMEOUT_MS = 900_000;

/** The second of two failed runs. A command that the commands gate runs as a plain one shares that run. */
async function failTwice({ runs, workspace }: Context, invocation: Invocation): Promise<TestRun | undefined> {
  const isPlain = [workspace.commands.typecheck, workspace.commands.lint].includes(invocation.command);
  const run = async (repeat: number): Promise<TestRun> =>
    isPlain
      ? { ...(await runs.plain({ ...invocation, repeat })), setupFailed: false, runners: [], tests: [] }
      : runs.tests({ ...invocation, repeat });
  if (isGreen(await run(0))) return undefined;
  const second = await run(1);
  return isGreen(second) ? undefined : second;
}

/** The tip's script judges too, unless it fails only because it names a file that the change removed. */
async function failUnderTip(context: Context, command: Command): Promise<TestRun | undefined> {
  const { frozen } = context;
  const files = await scriptsOfTip(frozen, frozen.head, command);
  if (Object.keys(files).length === 0) return undefined;
  const run = await failTwice(context, { commit: frozen.head, command, files });
  return run && namesRemovedFile(frozen, run) && !failuresOf(run).some(({ kind }) => kind === 'test') ? undefined : run;
}

function findingFor(command: Command, run: TestRun): Observation {
  const stated = { key: command.run, output: excerpt(run.output) };
  const lack = lackIn(run.output);
  if (lack) {
    const message = `Could not verify: \`${command.run}\` must pass, and needs ${lack.what}.`;
    return { ...stated, rule: 'missing-service', effect: 'unverified', message, remedy: lack.remedy };
  }
  const failed = failuresOf(run);
  const how = failed.length > 0 ? `failed twice, in ${nameSome(failed)}` : `${howItFailed(run, command)} twice`;
  return { ...stated, rule: 'must-pass', effect: 'binding', message: `\`${command.run}\` must pass, and ${how}.` };
}

export async function mustPassGate(context: Context): Promise<Evidence> {
  const { frozen, workspace, runs } = context;
  const parts: Evidence[] = [];
  for (const run of frozen.policy.mustPass) {
    const id = `must-pass:${run}`;
    const { failure, build } = await runs.prepare(frozen.head);
    const command = Object.values(workspace.commands).find((known) => known.run === run) ?? {
      run,
      timeoutMs: TIMEOUT_MS,
      junit: [],
    };
    if (failure) {
      parts.push(skipped(id, 'the install failed'));
      continue;
    }
    const hasPassed = build?.command === run && build.exitCode === 0;
    const failed =
      (hasPassed ? undefined : await failTwice(context, { commit: frozen.head, command })) ??
      (await failUnderTip(context, command));
    parts.push(checked(id, failed ? [findingFor(command, failed)] : [], 'it passed'));
  }
  return combine(parts);
}
