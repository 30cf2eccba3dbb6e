import type { Context } from '../../context.ts';
import type { TestRun } from '../../runners/results.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { checked, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import { lackIn } from './lack.ts';
import { baseOverLimit } from './over-limit.ts';
import { howItFailed } from './plain.ts';
import { namesRemovedFile, type Plan, type Sides } from './sides.ts';
import { failuresOf, isGreen, passedIn } from './test-blame.ts';
import { blameFailures } from './test-failures.ts';

function hasResults(run: TestRun): boolean {
  return run.tests.some(({ kind, status }) => kind === 'test' && status !== 'skipped');
}

function aboutCommand(
  { head }: Sides,
  run: TestRun,
  rule: string,
  effect: Observation['effect'],
  message: string,
  remedy?: string,
): Observation {
  const lead = effect === 'unverified' ? 'Could not verify: the' : 'The';
  return {
    rule,
    key: head.command.run,
    effect,
    message: `${lead} test command \`${head.command.run}\` ${message}`,
    remedy,
    output: excerpt(run.output),
  };
}

/** The command shows nothing on either side, so nothing can be said of the change. */
function unusable(sides: Sides, head: TestRun): Observation {
  const blocked = (rule: string, message: string, remedy: string): Observation =>
    aboutCommand(sides, head, rule, 'unverified', message, remedy);
  if (head.setupFailed)
    return blocked(
      'setup-failed',
      "never started, because the policy's setup fails on the base too.",
      'Repair `sandbox.setup` in the policy, or install what it needs.',
    );
  const lack = lackIn([head.output, ...failuresOf(head).map(({ message }) => message)].join('\n'));
  if (lack) return blocked('missing-service', `needs ${lack.what}, which the sandbox lacks.`, lack.remedy);
  const how = howItFailed(head, sides.head.command);
  if (head.timedOut)
    return blocked(
      'tests-unusable',
      `${how} on the base and on the head.`,
      'Raise `commands.test.timeout` in the policy, or give a command that ends by itself.',
    );
  const remedy =
    'Repair it on the base branch, give it services with `sandbox.setup`, or name its JUnit report in `commands.test.junit`.';
  return blocked('tests-unusable', `${how}, fails on the base too, and has no passing test to compare.`, remedy);
}

/** How far a run got. A head that gets less far than its base has been broken by the change. */
function progressOf(run: TestRun): number {
  if (run.setupFailed) return 0;
  if (run.timedOut) return 1;
  if (run.exitCode === 0) return 4;
  return hasResults(run) ? 3 : 2;
}

/** For a failure that no single test accounts for: a hang, a crash, a coverage threshold, or a runner we cannot read. */
async function blameCommand(
  { runs }: Context,
  sides: Sides,
  head: TestRun,
  base: TestRun | undefined,
): Promise<Observation> {
  if (base ? progressOf(base) <= progressOf(head) : lackIn(head.output)) {
    if (!hasResults(head) || head.timedOut) return unusable(sides, head);
    return aboutCommand(sides, head, 'old-failure', 'advice', 'fails with no failing test, and fails on the base too.');
  }
  const [again, baseAgain] = await Promise.all([
    runs.tests({ ...sides.head, repeat: 1 }),
    sides.base && runs.tests({ ...sides.base, repeat: 1 }),
  ]);
  if (progressOf(again) > progressOf(head) && (isGreen(again) || hasResults(again)))
    return aboutCommand(sides, head, 'flaky', 'advice', 'failed once, and not when run again.');
  const overLimit = baseOverLimit(sides.head.command.run, baseAgain, again);
  if (overLimit) return overLimit;
  if (baseAgain && progressOf(baseAgain) <= progressOf(again)) {
    return hasResults(again) && !again.timedOut
      ? aboutCommand(sides, head, 'flaky', 'advice', 'fails on the head, and sometimes on the base.')
      : unusable(sides, again);
  }
  const how = again.setupFailed
    ? "could not start, as the policy's setup failed"
    : howItFailed(again, sides.head.command);
  return aboutCommand(
    sides,
    again,
    again.timedOut ? 'timed-out' : 'command-failed',
    'binding',
    `${how} twice on the head${base ? ', and not on the base' : ''}.`,
  );
}

async function blameRun(context: Context, sides: Sides, head: TestRun): Promise<Observation[]> {
  if (isGreen(head)) return [];
  const base = sides.base && (await context.runs.tests(sides.base));
  const overLimit = baseOverLimit(sides.head.command.run, base, head);
  if (overLimit) return [overLimit];
  const failures = failuresOf(head);
  if (failures.length === 0 || head.timedOut) return [await blameCommand(context, sides, head, base)];
  const observations = await blameFailures(context, sides, base, failures);
  const decided = observations.some(({ effect, rule }) => effect !== 'advice' || rule === 'flaky');
  if (decided || passedIn(head).length > 0) return observations;
  return [base && passedIn(base).length > 0 ? await blameCommand(context, sides, head, base) : unusable(sides, head)];
}

function ranNothing(sides: Sides, head: TestRun): Observation {
  const remedy =
    'Check the patterns of the test script. For a runner that we cannot read, name its JUnit report in `commands.test.junit`.';
  return aboutCommand(sides, head, 'no-tests-ran', 'unverified', 'exited 0 having run no test.', remedy);
}

/**
 * Rule 5: the head's test script is not the tip's. Tests and steps that it no longer runs are the integrity gate's
 * business, since they may be retired. This covers a head with no script, and a command that gives only an exit code.
 */
async function blameUnderTip(context: Context, ruling: Sides, own: TestRun | undefined): Promise<Observation[]> {
  const base = ruling.base && (await context.runs.tests(ruling.base));
  if (!base || (own && hasResults(own))) return [];
  if (base.tests.length === 0 && !isGreen(base)) return [];
  const head = await context.runs.tests(ruling.head);
  if (own && base.tests.length > 0) {
    // A head whose own command is red is reported for that.
    const vanished = hasResults(base) && !hasResults(head) && isGreen(own);
    return vanished ? [ranNothing(ruling, own)] : [];
  }
  if (!hasResults(head) && namesRemovedFile(context.frozen, head)) return [];
  const remedy = "This is the base branch's test command, which a change cannot loosen.";
  return (await blameRun(context, ruling, head)).map((finding) => ({ remedy, ...finding }));
}

function summary(run: TestRun, command: string): string {
  if (!hasResults(run)) return `\`${command}\` exited with ${run.exitCode}`;
  const count = (status: string): number =>
    run.tests.filter((test) => test.kind === 'test' && test.status === status).length;
  const failed = count('failed') > 0 ? `, ${count('failed')} failed through no fault of the change` : '';
  return `\`${command}\`: ${count('passed')} passed${failed}${count('skipped') > 0 ? `, ${count('skipped')} skipped` : ''}`;
}

export async function checkTests(context: Context, { own, ruling }: Plan): Promise<Evidence> {
  const head = own && (await context.runs.tests(own.head));
  const underTip = ruling ? await blameUnderTip(context, ruling, head) : [];
  if (!own || !head) {
    const message = `The ${ruling ? 'head' : 'repository'} has no test command of its own.`;
    const remedy = 'Add a `test` script, or give `commands.test` in the policy.';
    const advice: Observation = {
      rule: 'no-test-command',
      key: '',
      effect: 'advice',
      severity: 'medium',
      message,
      remedy,
    };
    return underTip.length > 0
      ? checked('test', [...underTip, advice], message)
      : { ...skipped('test', 'there is no test command'), observations: [advice] };
  }
  const empty = isGreen(head) && head.runners.length > 0 && !hasResults(head) && underTip.length === 0;
  const observations = empty ? [ranNothing(own, head)] : await blameRun(context, own, head);
  return checked('test', [...observations, ...underTip], summary(head, own.head.command.run));
}
