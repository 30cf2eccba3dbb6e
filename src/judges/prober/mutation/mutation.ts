import { availableParallelism } from 'node:os';
import type { Context } from '../../../context.ts';
import { runTests } from '../../../runners/run-tests.ts';
import { WHOLE_COMMAND } from '../../../runners/study/protocol.ts';
import { type Evidence, skipped } from '../../../verdict/evidence.ts';
import { type Bench, coverageOf } from '../coverage.ts';
import { FATES_FILE, type Fate, PLAN_FILE, type Plan, type Task } from './plan.ts';
import { spread, tasksFor } from './schedule.ts';
import { jointFate, shareMutants, shareUnits, unitsOf } from './share.ts';
import { type Judged, reportOn } from './survivors.ts';

const DRIVER = 'node "$PAIR_VERIFY_INSIDE/mutation-driver.cjs"';
const FATE = /^\{"site":(\d+),"fate":"(killed|survived|confirmed|unjudged)"\}$/gm;
/** Under an unknown runner each mutant costs a whole run of the tests, so one is taken for this many seconds. */
const SECONDS_A_SAMPLE = 5;
const GRACE_MS = 5000;

type Fates = Map<number, Fate['fate']>;

async function runPlan({ signal }: Context, bench: Bench, plan: Plan): Promise<Fates> {
  const command = { run: DRIVER, timeoutMs: plan.deadline - Date.now() + GRACE_MS, junit: [] };
  const files = { ...bench.files, [PLAN_FILE]: JSON.stringify(plan) };
  const { reports } = await runTests(bench.tree, command, {
    files,
    except: bench.except,
    study: true,
    background: true,
    signal,
  });
  const lines = [...(reports.get(FATES_FILE) ?? '').matchAll(FATE)];
  return new Map(lines.map(([, site, fate]) => [Number(site), fate as Fate['fate']]));
}

/** What became of each mutant that is compiled in. */
export async function judgeMutants(context: Context, bench: Bench): Promise<Judged[]> {
  const { files, policy } = context.frozen;
  const { units, tasks: reached } = tasksFor(bench.units, bench.mutants, new Set(files.map(({ path }) => path)));
  const slow = reached.filter(({ units: [first] }) => first === WHOLE_COMMAND);
  const sample = new Set(spread(slow, Math.ceil(policy.prober.seconds / SECONDS_A_SAMPLE)));
  const unsampled = new Set(slow.filter((task) => !sample.has(task)).map(({ site }) => site));
  const tasks = reached.filter(({ site }) => !unsampled.has(site));
  const deadline = Date.now() + policy.prober.seconds * 1000;
  const cores = availableParallelism();
  const run = (own: Task[], stage: Plan['stage']): Promise<Fates> =>
    runPlan(context, bench, { units: unitsOf(own, units), tasks: own, deadline, stage, cores });

  if (tasks.length > 0) context.progress(`trying ${tasks.length} mutants of the changed lines`);
  const judged = await Promise.all(shareMutants(tasks, units, cores).map((own) => run(own, 'judge')));
  const fates: Fates = new Map(judged.flatMap((share) => [...share]));
  const survivors = Date.now() < deadline ? tasks.filter(({ site }) => fates.get(site) === 'survived') : [];
  const shares = shareUnits(survivors, units, cores);
  const confirmed = await Promise.all(shares.map((own) => run(own, 'confirm')));
  for (const { site } of survivors) {
    const concerned = confirmed.filter((_, n) => shares[n]?.some((task) => task.site === site));
    fates.set(site, jointFate(concerned.map((share) => share.get(site))));
  }
  const tried = new Set(tasks.map(({ site }) => site));
  return bench.mutants.map((mutant) => {
    const otherwise = unsampled.has(mutant.site) ? 'unsampled' : tried.has(mutant.site) ? 'late' : 'unreached';
    return { ...mutant, fate: fates.get(mutant.site) ?? otherwise };
  });
}

/** Puts small faults into the changed lines, and reports those that no test notices. */
export async function mutation(context: Context): Promise<Evidence> {
  if (!context.frozen.policy.prober.mutate) return skipped('mutation', 'the policy turns it off');
  const { bench } = await coverageOf(context);
  if (typeof bench === 'string') return skipped('mutation', bench);
  if (bench.found === 0) return skipped('mutation', 'the changed lines have nothing to mutate');
  return reportOn(await judgeMutants(context, bench), bench.found, context.frozen.policy.prober.seconds);
}
