import { WrongCall } from './errors.ts';
import { type Change, type Frozen, freeze } from './freeze/freeze.ts';
import { withNetworkForbidden } from './gates/commands/lack.ts';
import { policyGate } from './gates/policy.ts';
import type { Models } from './judges/model/engine.ts';
import { openPanel } from './judges/model/panel.ts';
import { runPair } from './pair-arm.ts';
import { type Policy, policySchema } from './policy/schema.ts';
import { assemble, subjectOf } from './report/assemble.ts';
import { cutShort, unfrozen } from './report/cut-short.ts';
import { maskReport } from './report/mask.ts';
import type { Mode, Report } from './report/schema.ts';
import { contextFor, environmentOf, type Run, type RunOptions, withRun } from './run.ts';
import { stagesOf, startSolo } from './solo-arm.ts';
import { failureOf } from './stages.ts';
import { attribute } from './verdict/arm.ts';
import { type Decisions, decide } from './verdict/decisions.ts';
import { compareRuns } from './verdict/lift.ts';
import { openCache } from './workspace/cache.ts';

export interface VerifyOptions extends RunOptions {
  /** Default: the policy's. */
  mode?: Mode;
  models?: Models;
  /** A draft gets no model, unless the policy or the mode `pair` or `compare` asks for one. */
  draft?: boolean;
  /** Given on GitHub, where maintainers can dismiss, override and approve. */
  decisions?: Decisions;
}

interface Question {
  frozen: Frozen;
  mode: Mode;
  models: Models;
}

async function judge(run: Run, { frozen, mode, models }: Question, elapsed: () => number): Promise<Report> {
  const subject = subjectOf(frozen);
  const policy = policyGate(frozen);
  if (frozen.policyProblem?.side === 'tip' || frozen.policySource === 'repaired') {
    return cutShort(subject, mode, [policy], elapsed(), "the base's policy is broken");
  }
  try {
    const [context, panel] = [await contextFor(run, frozen), openPanel(models)];
    const solo = startSolo(context, panel, mode);
    const [[parts, soloWallMs], pair] = await Promise.all([
      Promise.all(stagesOf(solo)).then((done) => [done, elapsed()] as const),
      runPair(context, panel, mode, solo, elapsed),
    ]);
    run.signal.throwIfAborted();
    const arms = { solo: [attribute(policy, 'gate'), ...parts], soloWallMs, pair };
    const report = assemble(subject, mode, arms, panel, frozen.policy.models);
    return run.operator.forbidPolicyNetwork
      ? { ...report, findings: report.findings.map(withNetworkForbidden) }
      : report;
  } catch (error) {
    run.signal.throwIfAborted();
    return cutShort(subject, mode, [policy, failureOf('sandbox', error)], elapsed(), 'nothing could run');
  }
}

/** Rule 8: the same question gets the same answer. BLOCKED, or a model that failed, is no answer, so it is asked again. */
async function judgeOnce(run: Run, question: Question, elapsed: () => number): Promise<Report> {
  const { frozen, mode, models } = question;
  const judges = [models.primary?.name, models.pair?.name, models.maxCostUsd, models.absent];
  const key = [frozen.digest, mode, frozen.queued, judges, environmentOf(run.operator, frozen.policy)];
  const known = await run.cache.get<Report>('reports', key);
  // A witness that came up since, as in a run with more judges, must still be replayed.
  const accounted = new Set([...(known?.findings.map(({ id }) => id) ?? []), ...(known?.resolved ?? [])]);
  if (known && frozen.witnesses.every(({ finding }) => accounted.has(finding.id))) return { ...known, reused: true };
  const report = await maskReport(await judge(run, question, elapsed), frozen.files, run.operator.variables);
  if (!report.findings.some(({ unverified, rule }) => unverified || rule === 'judge-failed'))
    await run.cache.set('reports', key, report);
  return report;
}

/** Two cold runs, each with an empty cache of its own, and each charged for the one freeze. */
async function compare(run: Run, question: Question, freezeMs: number): Promise<Report> {
  async function coldRun(mode: Mode): Promise<Report> {
    run.progress(`comparing: the ${mode} run`);
    const elapsed = stopwatch();
    return judge(
      { ...run, cache: openCache(await run.scratch.make()) },
      { ...question, mode },
      () => freezeMs + elapsed(),
    );
  }
  const report = compareRuns(
    await coldRun('solo'),
    await coldRun(question.frozen.policy.pair.mode === 'pair' ? 'pair' : 'gated'),
  );
  return maskReport(report, question.frozen.files, run.operator.variables);
}

function modelsFor({ policy, queued }: Frozen, { models = {}, draft, mode }: VerifyOptions): Models {
  if (queued) return {};
  const waits = draft && !policy.models.drafts && mode !== 'pair' && mode !== 'compare';
  return waits && (models.primary || models.pair) ? { absent: ['No model judged this draft.'] } : models;
}

function stopwatch(): () => number {
  const started = performance.now();
  return () => Math.round(performance.now() - started);
}

/** Verifies one change. It rejects only for a `WrongCall` or when cancelled; every other failure is a BLOCKED report. */
export function verify(change: Change, options: VerifyOptions): Promise<Report> {
  const conclude = (report: Report, policy: Policy): Report | Promise<Report> =>
    options.decisions ? decide(report, options.decisions, policy) : report;
  return withRun(change.repo, options, async (run) => {
    const elapsed = stopwatch();
    run.progress('freezing the change');
    let frozen: Frozen;
    try {
      frozen = await freeze(change, await run.scratch.make(), run.signal);
    } catch (error) {
      if (error instanceof WrongCall) throw error;
      run.signal.throwIfAborted();
      const report = cutShort(
        unfrozen(change),
        options.mode ?? 'gated',
        [failureOf('freeze', error)],
        elapsed(),
        'nothing could run',
      );
      return conclude(report, policySchema.parse({}));
    }
    const mode = frozen.queued ? 'solo' : (options.mode ?? frozen.policy.pair.mode);
    const question = { frozen, mode, models: modelsFor(frozen, options) };
    const report = await (mode === 'compare' ? compare(run, question, elapsed()) : judgeOnce(run, question, elapsed));
    return conclude(report, frozen.policy);
  });
}
