import type { Context } from '../../context.ts';
import { Unverifiable } from '../../errors.ts';
import type { CheckProblem } from '../../freeze/checks.ts';
import { combine, type Evidence, errored } from '../../verdict/evidence.ts';

function unreadable({ place, line, message }: CheckProblem): Evidence {
  const cause = `the checks in ${place} cannot be read. Line ${line}: ${message}`;
  const remedy = 'Mend the block. For a spec file, use a pull request that changes nothing else.';
  return errored(`checks:${place}`, new Unverifiable('checks-invalid', cause, remedy));
}

/** Named checks, but for criteria, and the running app. With neither, nothing is loaded. */
export async function checksGate(context: Context): Promise<Evidence> {
  const { app, checks, checkProblems } = context.frozen;
  const runnable = checks.filter(({ criterion }) => !criterion);
  const ran = app || runnable.length > 0 ? await (await import('./run-checks.ts')).runChecks(context, runnable) : [];
  return combine([...checkProblems.map(unreadable), ...ran]);
}
