import type { Context } from '../../context.ts';
import { type Failure, launchOf, witnessOf } from '../../driver/plan.ts';
import { Unverifiable } from '../../errors.ts';
import type { App } from '../../freeze/app.ts';
import type { FrozenCheck } from '../../freeze/checks.ts';
import { matcher } from '../../policy/paths.ts';
import { clip } from '../../report/plain-text.ts';
import { checked, type Evidence, errored, type Observation, skipped } from '../../verdict/evidence.ts';
import { type Drive, failureOf, replayable } from './drive.ts';

const DEFAULT_SECONDS = 300;
/** For all of a check that anyone may have written. */
const MAX_ISSUE_SECONDS = 900;
const MAX_MESSAGE = 600;

export function idOf({ name }: FrozenCheck): string {
  return `check:${name}`;
}

function driveOf({ frozen }: Context, check: FrozenCheck, running: App | undefined): Drive {
  const { run, exit, output, steps, files, fromBase, origin, timeout = DEFAULT_SECONDS } = check;
  const own = origin !== 'issue';
  const app = steps && running;
  const planned = witnessOf({ app: app && launchOf(app), steps: steps ?? [{ run, exit, output }], timeout }, files);
  const witness = {
    ...planned,
    timeout: own ? planned.timeout : Math.min(planned.timeout, MAX_ISSUE_SECONDS),
    fromBase: fromBase && { commit: frozen.tip, paths: fromBase },
  };
  return { commit: frozen.head, witness, app, own, isPrivate: origin === 'private' };
}

/** A mistyped path would protect nothing, and say nothing. */
async function unmatchedPath({ frozen }: Context, { fromBase }: FrozenCheck): Promise<string | undefined> {
  if (!fromBase) return undefined;
  const paths = [...(await frozen.repo.list(frozen.tip)).keys()];
  return fromBase.find((pattern) => !pattern.startsWith('!') && !paths.some(matcher([pattern])));
}

function findingOf(
  context: Context,
  key: string,
  job: Drive,
  first: Failure,
  second: Failure | undefined,
): Observation {
  const { message: how, output, lack } = second ?? first;
  const subject = `${job.isPrivate ? 'private ' : ''}check "${key}"`;
  const detail = how && `: ${clip(how, MAX_MESSAGE)}`;
  const shown = { key, output: output || undefined };
  if (!second) {
    const message = `The ${subject} passed only when run again. The first run failed${detail}.`;
    return { ...shown, rule: 'flaky', effect: 'advice', message };
  }
  if (lack && first.lack) {
    const message = `Could not verify: the ${subject} needs ${lack.what}.`;
    return { ...shown, rule: 'missing-service', effect: 'unverified', message, remedy: lack.remedy };
  }
  const message = `The ${subject} failed twice${detail}.`;
  return { ...shown, rule: 'check-failed', effect: 'binding', message, witness: replayable(context, job) };
}

/** One named check. It binds after failing twice, each time in a fresh copy, whatever the base did. */
export async function checkNamed(context: Context, check: FrozenCheck, app: App | undefined): Promise<Evidence> {
  const [id, job] = [idOf(check), driveOf(context, check, app)];
  if (!job.own && !context.workspace.isolated) return skipped(id, "an issue's checks never run outside the sandbox");
  const unmatched = await unmatchedPath(context, check);
  if (unmatched) {
    const cause = `the check "${check.name}" takes ${job.isPrivate ? 'a path' : unmatched} from the base, which has no such file.`;
    return errored(id, new Unverifiable('checks-invalid', cause, "Mend the check's `fromBase`."));
  }
  context.progress(`running the check "${check.name}"`);
  const first = await failureOf(context, job);
  if (!first) return checked(id, [], 'it passed');
  const finding = findingOf(context, check.name, job, first, await failureOf(context, job, 1));
  return checked(id, [finding], finding.message);
}
