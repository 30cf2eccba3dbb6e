import type { Context } from '../../context.ts';
import type { TestResult, TestRun } from '../../runners/results.ts';
import type { Observation } from '../../verdict/evidence.ts';
import type { Invocation } from '../runs.ts';
import { lackIn } from './lack.ts';
import { compareOutputs, diagnosticFindings } from './plain.ts';
import { mayReachChange } from './reach.ts';
import type { Sides } from './sides.ts';
import { lookUpIn, standingOnBase } from './test-blame.ts';
import { blameless, failedTests, nameSome } from './test-findings.ts';

/** A test that fails half the time passes all five runs of the base, and fails both of the head, once in 128 changes. */
const BASE_REPEATS = 4;
/** Slow tests get fewer repeats, and always one. */
const REPEAT_BUDGET_MS = 20_000;
const MAX_FILES_TRACED = 20;

export function narrowed(invocation: Invocation, tests: TestResult[], repeat: number): Invocation {
  const only = tests.every(({ file }) => file) ? [...new Set(tests.map(({ file }) => file))].sort() : undefined;
  return { ...invocation, only, repeat };
}

/** Those of `tests` that fail on the head a second time. */
export async function failAgain({ runs }: Context, head: Invocation, tests: TestResult[]): Promise<TestResult[]> {
  if (tests.length === 0) return [];
  const alone = lookUpIn(await runs.tests(narrowed(head, tests, 1)));
  if (tests.some((test) => alone(test)?.status === 'failed'))
    return tests.filter((test) => alone(test)?.status === 'failed');
  // A failure may depend on the files that ran before it.
  const together = lookUpIn(await runs.tests({ ...head, repeat: 1 }));
  return tests.filter((test) => together(test)?.status === 'failed');
}

/** Those of `tests`, which passed on the base once, that fail there when run some more. */
export async function flakyOnBase(
  { runs, frozen }: Context,
  base: Invocation,
  tests: TestResult[],
): Promise<Set<TestResult>> {
  const flaky = new Set<TestResult>();
  const oldPaths = new Map(frozen.files.map(({ path, basePath }) => [path, basePath]));
  const onBase = tests.map((test) => ({ ...test, file: oldPaths.get(test.file) ?? test.file }));
  let spentMs = 0;
  for (let repeat = 1; repeat <= BASE_REPEATS && spentMs < REPEAT_BUDGET_MS && flaky.size < tests.length; repeat++) {
    const run = await runs.tests(narrowed(base, onBase, repeat));
    const lookUp = lookUpIn(run, frozen.files);
    const failed = tests.filter((test) => lookUp(test)?.status === 'failed');
    // Run alone, a test may miss what an earlier file set up. Only a whole run can show that it is flaky.
    const whole =
      failed.length > 0 && repeat === 1 ? lookUpIn(await runs.tests({ ...base, repeat }), frozen.files) : lookUp;
    for (const test of failed) if (whole(test)?.status === 'failed') flaky.add(test);
    if (failed.some((test) => !flaky.has(test))) return flaky;
    spentMs += run.wallMs;
  }
  return flaky;
}

/** Rule 1: tests of the changed code that lack a service or tool leave the change unverified. */
async function unservedTests({ frozen }: Context, lacking: TestResult[]): Promise<Observation[]> {
  const byFile = new Map(lacking.map((test) => [test.file, test]));
  for (const [index, test] of [...byFile.values()].entries()) {
    const lack = lackIn(test.message ?? '');
    // Many suites have a stray test that goes online. It counts only if it imports the changed code itself.
    const depth = lack?.kind === 'network' ? 1 : Number.POSITIVE_INFINITY;
    if (!lack || (index < MAX_FILES_TRACED && !(await mayReachChange(frozen, test.file, depth)))) continue;
    const named = nameSome(lacking.filter(({ file }) => file === test.file));
    const message = `Could not verify: tests of the changed code need ${lack.what}, which the sandbox lacks (${named}).`;
    return [
      {
        rule: 'missing-service',
        key: lack.what,
        effect: 'unverified',
        path: test.file,
        message,
        remedy: lack.remedy,
        output: test.message?.slice(0, 1000),
      },
    ];
  }
  return [];
}

/** A step such as a linter that is red on both sides still binds by its new diagnostics. */
async function newInOldSteps(
  context: Context,
  head: Invocation,
  base: TestRun,
  old: TestResult[],
): Promise<Observation[]> {
  const observations: Observation[] = [];
  for (const step of old.filter(({ kind }) => kind === 'step')) {
    const before = lookUpIn(base)(step)?.message;
    if (before === undefined || (await compareOutputs(context.frozen, before, step.message ?? '')).added.length === 0)
      continue;
    const again = lookUpIn(await context.runs.tests({ ...head, repeat: 1 }))(step)?.message ?? '';
    observations.push(
      ...diagnosticFindings(step.name, (await compareOutputs(context.frozen, before, again)).added, again),
    );
  }
  return observations;
}

/** Rule 2, test by test: only a failure that repeats on the head, and that the base never shows, binds. */
export async function blameFailures(
  context: Context,
  sides: Sides,
  base: TestRun | undefined,
  failures: TestResult[],
): Promise<Observation[]> {
  const onBase = standingOnBase(base, context.frozen.files);
  const lacking = new Set(failures.filter((test) => onBase(test) !== 'green' && lackIn(test.message ?? '')));
  const old = failures.filter((test) => onBase(test) === 'red');
  const suspects = failures.filter((test) => onBase(test) !== 'red' && !lacking.has(test));
  const repeated = new Set(await failAgain(context, sides.head, suspects));
  const wereGreen = [...repeated].filter((test) => onBase(test) === 'green');
  const unsteady = sides.base ? await flakyOnBase(context, sides.base, wereGreen) : new Set<TestResult>();
  const unserved = await unservedTests(context, [...lacking]);
  return [
    ...unserved,
    ...failedTests(
      [...repeated].filter((test) => !unsteady.has(test)),
      (test) => onBase(test) === 'green',
    ),
    ...(base ? await newInOldSteps(context, sides.head, base, old) : []),
    ...blameless(
      'old-failure',
      unserved.length > 0 ? [] : [...lacking],
      'Lacking something in the sandbox, and not about the changed code',
    ),
    ...blameless(
      'old-failure',
      old.filter((test) => !lacking.has(test)),
      'Already failing on the base',
    ),
    ...blameless(
      'flaky',
      suspects.filter((test) => !repeated.has(test)),
      'Failed once on the head, and passed when run again',
    ),
    ...blameless('flaky', [...unsteady], 'Failing on the head, and flaky on the base'),
  ];
}
