import type { Context } from '../../context.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { limitHit } from '../../sandbox/limits/notice.ts';
import type { Outcome } from '../../sandbox/sandbox.ts';
import { checked, combine, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import type { Invocation } from '../runs.ts';
import { baseOverLimit } from './over-limit.ts';
import { checkPlain } from './plain.ts';
import { planFor } from './sides.ts';
import { checkTests } from './tests.ts';

const AFTER_THE_BUILD = ['typecheck', 'lint', 'test'];

async function checkInstall({ runs, frozen }: Context): Promise<Evidence> {
  const { failure } = await runs.prepare(frozen.head);
  if (!failure) return checked('install', [], 'the head is ready to run');
  const shared = { rule: 'install-failed', key: '', output: excerpt(failure.output) };
  const onBase = (await runs.prepare(frozen.base)).failure;
  const overLimit = baseOverLimit(failure.command, onBase, failure);
  if (overLimit) return checked('install', [overLimit], '');
  const limit = limitHit(failure);
  const fails = limit ? `is stopped at ${limit}` : 'fails';
  const observation: Observation = onBase
    ? {
        ...shared,
        effect: 'unverified',
        message: `Could not verify: \`${failure.command}\` fails on the base and on the head.`,
        remedy: 'Repair the install on the base branch, or give this machine the tool or Node version that it needs.',
      }
    : { ...shared, effect: 'binding', message: `\`${failure.command}\` ${fails} on the head, and not on the base.` };
  return checked('install', [observation], '');
}

async function checkBuild(context: Context): Promise<Evidence> {
  // The first build of each commit is the one that its tests run on.
  async function build(invocation: Invocation): Promise<Outcome> {
    const first = invocation.repeat ? undefined : (await context.runs.prepare(invocation.commit)).build;
    return first?.command === invocation.command.run ? first : context.runs.plain(invocation);
  }
  return checkPlain(context, 'build', await planFor(context, 'build'), build);
}

async function checkStatically(context: Context): Promise<Evidence> {
  const typecheck = await checkPlain(context, 'typecheck', await planFor(context, 'typecheck'));
  return combine([typecheck, await checkPlain(context, 'lint', await planFor(context, 'lint'))]);
}

function isRed({ checks }: Evidence): boolean {
  return checks.some(({ status }) => status === 'failed' || status === 'errored');
}

/** Runs the repository's own commands on the head, and blames the change only for what the base does not show. */
export async function commandsGate(context: Context): Promise<Evidence> {
  const install = await checkInstall(context);
  if (isRed(install))
    return combine([install, ...['build', ...AFTER_THE_BUILD].map((id) => skipped(id, 'the install failed'))]);
  const build = await checkBuild(context);
  if (isRed(build)) return combine([install, build, ...AFTER_THE_BUILD.map((id) => skipped(id, 'the build failed'))]);
  const tests = planFor(context, 'test').then((plan) => checkTests(context, plan));
  return combine([install, build, ...(await Promise.all([checkStatically(context), tests]))]);
}
