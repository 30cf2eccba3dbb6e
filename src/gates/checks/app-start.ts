import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../context.ts';
import { type Failure, launchOf, witnessOf } from '../../driver/plan.ts';
import { type App, PREVIEW_PATH, readApp } from '../../freeze/app.ts';
import { checked, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import { type Drive, failureOf, replayable } from './drive.ts';

export interface Start {
  evidence: Evidence;
  /** How the head's app starts, if it does. */
  running?: App;
}

const ID = 'app';

function startOf(commit: string, app: App): Drive {
  return { commit, app, own: true, witness: witnessOf({ app: launchOf(app), timeout: app.timeout }) };
}

function onNeither({ start, origin }: App, { message: how, output, lack }: Failure): Evidence {
  const source = origin === 'policy' ? '`app` in the policy' : PREVIEW_PATH;
  const message = `\`${start}\` starts the app on neither the base nor the head: ${lack ? `it needs ${lack.what}` : how}.`;
  const remedy = lack?.remedy ?? `Mend ${source} on the base branch. The app has to listen on $PORT.`;
  const finding = { rule: 'app-unusable', key: '', message, remedy, output };
  if (origin === 'preview') return { ...skipped(ID, message), observations: [{ ...finding, effect: 'advice' }] };
  return checked(ID, [{ ...finding, effect: 'unverified', message: `Could not verify: ${message}` }], '');
}

/** A preview.json describes the app and is no rule, so a change may move the start command along with the app. */
async function movedApp(context: Context, app: App): Promise<App | undefined> {
  const { repo, head, policy } = context.frozen;
  const own = await readApp(repo, head, policy);
  if (!own || isDeepStrictEqual(own, app)) return undefined;
  return (await failureOf(context, startOf(head, own))) ? undefined : own;
}

/** The base is started only where the head fails twice. */
export async function checkStart(context: Context, app: App): Promise<Start> {
  const { base, head } = context.frozen;
  const passed = (running: App, advice: Observation[] = []): Start => ({
    evidence: checked(ID, advice, `\`${running.start}\` starts the app`),
    running,
  });
  context.progress('starting the app');
  const job = startOf(head, app);
  const first = await failureOf(context, job);
  if (!first) return passed(app);
  const second = await failureOf(context, job, 1);
  if (!second) {
    const message = `The app started only at the second try. At the first, ${first.message}.`;
    return passed(app, [{ rule: 'flaky', key: ID, effect: 'advice', message, output: first.output }]);
  }
  const moved = await movedApp(context, app);
  if (moved) return passed(moved);
  if (await failureOf(context, startOf(base, app))) return { evidence: onNeither(app, second) };
  const finding: Observation = {
    rule: 'app-broken',
    key: '',
    effect: 'binding',
    message: `\`${app.start}\` starts the app on the base, and twice did not on the head: ${second.message}.`,
    output: second.output,
    witness: replayable(context, job),
  };
  return { evidence: checked(ID, [finding], '') };
}
