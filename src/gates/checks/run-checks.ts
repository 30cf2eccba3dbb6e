import pLimit from 'p-limit';
import type { Context } from '../../context.ts';
import { Unverifiable } from '../../errors.ts';
import type { FrozenCheck } from '../../freeze/checks.ts';
import { type Evidence, errored, skipped } from '../../verdict/evidence.ts';
import { checkStart } from './app-start.ts';
import { checkNamed, idOf } from './named.ts';
import { compareRequests } from './requests.ts';

const AT_ONCE = 2;

function withoutApp(check: FrozenCheck, start: Evidence | undefined): Evidence {
  const isExplained = start?.observations.some(({ effect }) => effect !== 'advice');
  if (isExplained) return skipped(idOf(check), 'the app did not start');
  const cause = `the check "${check.name}" has steps, and ${start ? 'the app does not start' : 'there is no app'}.`;
  const remedy = 'Say how to start it in .github/pair-verify.yml on the base branch:\napp:\n  start: npm start';
  return errored(idOf(check), new Unverifiable('app-unusable', cause, remedy));
}

export async function runChecks(context: Context, checks: FrozenCheck[]): Promise<Evidence[]> {
  const { frozen, runs, workspace } = context;
  if ((await runs.prepare(frozen.head)).failure) {
    return [...(frozen.app ? ['app'] : []), ...checks.map(idOf)].map((id) => skipped(id, 'the install failed'));
  }
  // Jobs that share the host's network could take each other's ports.
  const limit = pLimit(workspace.isolated && !frozen.policy.sandbox.network ? AT_ONCE : 1);
  const start = frozen.app && (await checkStart(context, frozen.app));
  const app = start?.running;
  const named = checks.map((check) =>
    check.steps && !app ? withoutApp(check, start?.evidence) : limit(checkNamed, context, check, app),
  );
  const compared = app?.requests.length ? [limit(compareRequests, context, app)] : [];
  return Promise.all([...(start ? [start.evidence] : []), ...compared, ...named]);
}
