import type { Context } from '../../context.ts';
import type { TestRun } from '../../runners/results.ts';
import { checked, type Evidence, skipped } from '../../verdict/evidence.ts';
import type { Plan } from '../commands/sides.ts';
import { isGreen } from '../commands/test-blame.ts';
import { compareExitCodes } from './by-exit-code.ts';
import { compareResults } from './by-results.ts';
import { casesOf } from './cases.ts';
import { emptyTests } from './empty-tests.ts';
import { mayAlterOldTests, readSources } from './sources.ts';
import { ID, type Touched } from './touched.ts';

export interface Question {
  touched: Touched;
  plan: Plan;
  head: TestRun;
  /** The change may alter which tests run, by a script, a setting, or code that a skip depends on. */
  selects: boolean;
}

export async function examine(context: Context, { touched, plan, head, selects }: Question): Promise<Evidence> {
  const sources = await readSources(context.frozen, touched.tests);
  const advice = emptyTests(touched.tests, sources);
  const altering = touched.tests.filter((file) => mayAlterOldTests(file, sources));
  const base = (plan.own ?? plan.ruling)?.base;
  if (!base || (altering.length === 0 && !selects)) return checked(ID, advice, 'the change only adds tests');
  const skip = (reason: string): Evidence => ({ ...skipped(ID, reason), observations: advice });
  if (head.timedOut || head.setupFailed) return skip('the tests did not finish on the head');

  const results = { base: await context.runs.tests(base), head, underTip: plan.own && plan.ruling?.head };
  const setting = { context, touched, sources, base };
  const passed = casesOf(results.base, sources.base).filter(({ result }) => result.status === 'passed').length;
  const perTest = passed > 0 && (head.tests.length > 0 || head.runners.length > 0);
  if (passed === 0 && !isGreen(results.base)) return skip('no test passes on the base');
  if (head.exitCode !== 0 && head.tests.length === 0) return skip('the test command fails on the head with no results');
  const compare = perTest || (passed > 0 && selects) ? compareResults : compareExitCodes;
  const found = await compare(setting, results, altering);
  const reason = `no regression hides behind the changes to the base's ${passed > 0 ? `${passed} passing ` : ''}tests`;
  return { ...found, ...checked(ID, [...found.observations, ...advice], reason) };
}
