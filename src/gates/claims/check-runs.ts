import type { Context } from '../../context.ts';
import { isTest } from '../../freeze/file-kinds.ts';
import type { TestResult, TestRun } from '../../runners/results.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { limitHit } from '../../sandbox/limits/notice.ts';
import { lackIn } from '../commands/lack.ts';
import { failuresOf, isGreen, passedIn, standingOnBase } from '../commands/test-blame.ts';
import { blameFailures, failAgain } from '../commands/test-failures.ts';
import { nameSome } from '../commands/test-findings.ts';
import { type Assertion, contradicted, type Ruling, unchecked, verified } from './assertion.ts';
import { obstacleTo, type Trial } from './trials.ts';

/** What an author's machine has and the sandbox has not, beyond services and tools. */
const OUR_LIMITS =
  /not a git repository|\bEROFS\b|Read-only file system|heap out of memory|Missing X server|fetch failed/i;
/** Could not be executed, was not found, or was killed. */
const NEVER_FINISHED = [126, 127, 137];

function nameOf({ sides }: Trial): string {
  return `\`${sides.head.command.run}\``;
}

/** Why a failed run may be the sandbox's fault. */
function excuseFor(run: TestRun, failures = failuresOf(run)): string | undefined {
  const limit = limitHit(run);
  if (limit) return `was stopped at ${limit}`;
  if (run.timedOut) return 'did not end in time';
  if (run.setupFailed) return "never started, as the policy's setup failed";
  const text = failures.length > 0 ? failures.map(({ message }) => message).join('\n') : run.output;
  const lack = lackIn(text);
  if (lack) return `needs ${lack.what}, which the sandbox lacks`;
  return OUR_LIMITS.test(text) || NEVER_FINISHED.includes(run.exitCode ?? 137)
    ? 'cannot run in the sandbox'
    : undefined;
}

async function isFlaky(context: Context, { sides, run }: Trial, failures: TestResult[]): Promise<boolean> {
  if (!sides.base) return false;
  const blamed = await blameFailures(context, sides, await run(sides.base), failures);
  return blamed.every(({ rule }) => rule === 'flaky');
}

/** Contradicts only what fails twice. With no `failures`, the exit code speaks. */
async function refute(context: Context, trial: Trial, first: TestRun, failures: TestResult[]): Promise<Ruling> {
  const name = nameOf(trial);
  const excuse = excuseFor(first, failures);
  if (excuse) return unchecked(`${name} ${excuse}`);
  const flaky = unchecked(`${name} fails only some of the time`);
  if (failures.length === 0) {
    const second = await trial.run({ ...trial.sides.head, repeat: 1 });
    if (isGreen(second) || excuseFor(second)) return flaky;
    const output = excerpt(second.output);
    return contradicted(`${name} failed twice, with exit code ${second.exitCode}`, { binds: true, output });
  }
  const steady = await failAgain(context, trial.sides.head, failures);
  if (steady.length === 0 || (await isFlaky(context, trial, failures))) return flaky;
  const output = excerpt(steady[0]?.message ?? first.output);
  return contradicted(`under ${name}, ${nameSome(steady)} failed twice`, { binds: true, output });
}

export async function checkPasses(context: Context, trial: Trial): Promise<Ruling> {
  const run = await trial.run(trial.sides.head);
  if (!isGreen(run)) return refute(context, trial, run, failuresOf(run));
  const ranNothing = run.runners.length > 0 && passedIn(run).length === 0;
  return ranNothing ? unchecked(`${nameOf(trial)} ran no test`) : verified(`${nameOf(trial)} passed`);
}

/** "All tests pass" names no command. A failure that the change caused already binds through the commands gate. */
export async function checkTestsPass(context: Context, trial: Trial): Promise<Ruling> {
  const run = await trial.run(trial.sides.head);
  if (!isGreen(run) && passedIn(run).length > 0 && failuresOf(run).every(({ kind }) => kind === 'step'))
    return unchecked(`${nameOf(trial)} fails, though no test does`);
  return { ...(await checkPasses(context, trial)), binds: false };
}

export async function checkAddedTests(context: Context, trial: Trial): Promise<Ruling> {
  const { files } = context.frozen;
  const edited = new Set(files.filter(({ path, hunks }) => isTest(path) && hunks.length > 0).map(({ path }) => path));
  const run = await trial.run(trial.sides.head);
  const theirs = run.tests.filter(({ file, status }) => edited.has(file) && status !== 'skipped');
  if (theirs.length === 0) return unchecked(`${nameOf(trial)} ran no test in a file that the change edits`);
  const failing = theirs.filter(({ status }) => status === 'failed');
  const base = failing.length > 0 && trial.sides.base ? await trial.run(trial.sides.base) : undefined;
  const onBase = standingOnBase(base, files);
  const added = failing.filter((test) => onBase(test) === 'new');
  return added.length > 0 ? refute(context, trial, run, added) : verified(`no added test fails under ${nameOf(trial)}`);
}

/** An admitted failure that we cannot see may need the author's machine, so it is never contradicted. */
export async function checkFails(trial: Trial): Promise<Ruling> {
  const run = await trial.run(trial.sides.head);
  if (isGreen(run)) return unchecked(`${nameOf(trial)} passes in the sandbox`);
  const excuse = excuseFor(run);
  return excuse ? unchecked(`${nameOf(trial)} ${excuse}`) : verified(`${nameOf(trial)} failed`);
}

export async function checkCount(trial: Trial, { passed, failed }: Assertion & { kind: 'count' }): Promise<Ruling> {
  const run = await trial.run(trial.sides.head);
  const excuse = isGreen(run) ? undefined : excuseFor(run);
  if (excuse) return unchecked(`${nameOf(trial)} ${excuse}`);
  if (!run.tests.some(({ kind }) => kind === 'test')) return unchecked(`${nameOf(trial)} gives no results by test`);
  const [good, bad] = [passedIn(run), failuresOf(run).filter(({ kind }) => kind !== 'step')];
  const found = `${nameOf(trial)} has ${good.length} passing and ${bad.length} failing`;
  if (good.length === passed && bad.length === (failed ?? bad.length)) return verified(found);
  const badFiles = new Set(bad.map(({ file }) => file));
  const goodFiles = new Set(good.map(({ file }) => file).filter((file) => !badFiles.has(file)));
  return goodFiles.size === passed && badFiles.size === (failed ?? badFiles.size)
    ? verified(`${nameOf(trial)} has ${goodFiles.size} passing and ${badFiles.size} failing, counted in files`)
    : contradicted(found);
}

export async function checkFailsOnBase(context: Context, trial: Trial, path?: string): Promise<Ruling> {
  const { base, head } = trial.sides;
  if (!base) return unchecked(`the base has no ${nameOf(trial)}`);
  const obstacle = await obstacleTo(context, base);
  if (obstacle) return unchecked(`on the base, ${obstacle}`);
  const isMeant = ({ file }: TestResult): boolean => !path || `/${file}`.endsWith(`/${path}`);
  const [before, after] = await Promise.all([trial.run(base), trial.run(head)]);
  const name = path ?? nameOf(trial);
  if (path && !before.tests.some(isMeant)) return unchecked(`${nameOf(trial)} does not run ${path} on the base`);
  const isRed = (run: TestRun): boolean => (path ? failuresOf(run).some(isMeant) : !isGreen(run));
  if (!isRed(before))
    return isRed(after)
      ? contradicted(`${name} passes on the base`)
      : unchecked(`${name} passes on both sides in the sandbox`);
  const excuse = excuseFor(before, failuresOf(before).filter(isMeant));
  if (excuse) return unchecked(`on the base, ${name} ${excuse}`);
  const onBase = standingOnBase(before, context.frozen.files);
  const fresh = failuresOf(after).filter((test) => isMeant(test) && onBase(test) !== 'red');
  return fresh.length > 0
    ? contradicted(`${name} fails on the base, but not with ${nameSome(fresh)}`)
    : verified(`${name} fails on the base`);
}
