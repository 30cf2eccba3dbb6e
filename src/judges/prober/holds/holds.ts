import type { Context } from '../../../context.ts';
import { isTest } from '../../../freeze/file-kinds.ts';
import { type Evidence, skipped } from '../../../verdict/evidence.ts';
import { ID, promisesNewBehaviour } from './promise.ts';

/** Runs a fix's tests against the base's code. It is advice if they all pass there. */
export async function testsHold(context: Context): Promise<Evidence> {
  const { contract, files } = context.frozen;
  if (!promisesNewBehaviour(contract)) return skipped(ID, 'the change does not say that it fixes or adds behaviour');
  if (!files.some(({ path, status }) => isTest(path) && status !== 'deleted')) {
    return skipped(ID, 'no test is new or changed');
  }
  const { tryNewTests } = await import('./trial.ts');
  return tryNewTests(context);
}
