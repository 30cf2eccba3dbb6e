import type { Context } from '../../context.ts';
import type { TestRun } from '../../runners/results.ts';
import { checked, type Evidence, skipped } from '../../verdict/evidence.ts';
import { planFor } from '../commands/sides.ts';
import { namesIn } from './failures.ts';
import { editedLines, ID, readTouched, type Touched } from './touched.ts';

/** What decides a skip: the rest of `skipIf(`, `runIf(` or `skip:` up to a title, or an `if` before a call of skip. */
const SKIP_CONDITION =
  /(?:(?:skip|run)If\(|skip:)([^'"`\n]{1,200})|\bif \(([^\n]{1,200})\)[\s{]{1,20}(?:return )?\w+\.skip\(/gi;

/** The head skips a test on a condition that names something on the changed lines of the code. */
async function skipsByChangedCode({ frozen }: Context, { code }: Touched, head: TestRun): Promise<boolean> {
  const skipping = head.tests.filter(({ status }) => status === 'skipped').map(({ file }) => file);
  if (skipping.length === 0) return false;
  const changed = new Set(code.flatMap((file) => editedLines(file, 'removed')).flatMap(namesIn));
  const texts = [...(await frozen.repo.readAll(frozen.head, skipping)).values()];
  const conditions = texts.flatMap((text) =>
    [...text.matchAll(SKIP_CONDITION)].map(([, given, asked]) => given ?? asked ?? ''),
  );
  return conditions.flatMap(namesIn).some((name) => changed.has(name) && !/^(true|false|process|async|t)$/.test(name));
}

/** Finds regressions that a change hides by what it does to the tests. */
export async function integrityGate(context: Context): Promise<Evidence> {
  const { frozen, runs } = context;
  const [touched, plan, { failure, build }] = await Promise.all([
    readTouched(frozen),
    planFor(context, 'test'),
    runs.prepare(frozen.head),
  ]);
  const sides = plan.own ?? plan.ruling;
  if (failure) return skipped(ID, 'the install failed');
  if (!sides) return skipped(ID, 'there is no test command');
  if (build && build.exitCode !== 0 && !(await runs.prepare(frozen.base)).build?.exitCode)
    return skipped(ID, 'the build failed');
  const head = await runs.tests(sides.head);
  const selects = touched.reconfigured || Boolean(plan.ruling) || (await skipsByChangedCode(context, touched, head));
  if (touched.tests.length === 0 && !selects) return checked(ID, [], 'no test or test setting changed');
  const { examine } = await import('./examine.ts');
  return examine(context, { touched, plan, head, selects });
}
