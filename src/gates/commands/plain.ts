import type { Context } from '../../context.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { limitHit } from '../../sandbox/limits/notice.ts';
import type { Outcome } from '../../sandbox/sandbox.ts';
import { checked, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import type { Command } from '../../workspace/commands.ts';
import type { Invocation } from '../runs.ts';
import { type Diagnostic, fileFinder, newDiagnostics, parseDiagnostics } from './diagnostics.ts';
import { lackIn } from './lack.ts';
import { baseOverLimit } from './over-limit.ts';
import type { Plan, Sides } from './sides.ts';

const MAX_LISTED = 10;
/** A tool that stops listing shows other old diagnostics once the first ones are mended. */
const CUT_SHORT = /diagnostics not shown|exceeds the limit|too many errors/i;

export function howItFailed(outcome: Outcome, { timeoutMs }: Command): string {
  const limit = limitHit(outcome);
  if (limit) return `was stopped at ${limit}`;
  return outcome.timedOut ? `timed out after ${timeoutMs / 1000} s` : `exited with ${outcome.exitCode}`;
}

/** The diagnostics in the head's output that the base's lacks, and how many there are in all. */
export async function compareOutputs(
  { repo, base, head, files }: Frozen,
  baseOutput: string,
  headOutput: string,
): Promise<{ added: Diagnostic[]; total: number }> {
  const parse = async (commit: string, output: string): Promise<Diagnostic[]> =>
    parseDiagnostics(output, fileFinder((await repo.list(commit)).keys()));
  const [before, after] = await Promise.all([parse(base, baseOutput), parse(head, headOutput)]);
  const added = newDiagnostics(before, after, files);
  const changed = new Set(files.map(({ path }) => path));
  return {
    added: CUT_SHORT.test(baseOutput) ? added.filter(({ path }) => changed.has(path)) : added,
    total: after.length,
  };
}

export function diagnosticFindings(run: string, diagnostics: Diagnostic[], output: string): Observation[] {
  const more = diagnostics.length > MAX_LISTED ? ` (and ${diagnostics.length - MAX_LISTED} more)` : '';
  return diagnostics.slice(0, MAX_LISTED).map(({ path, line, message }, index) => ({
    rule: 'new-diagnostic',
    key: `${run} ${message}`,
    effect: 'binding',
    path,
    line,
    message: `\`${run}\` has a new complaint about ${path}${message && `: ${message.slice(0, 300)}`}${index === 0 ? more : ''}`,
    output: index === 0 ? excerpt(output) : undefined,
  }));
}

type Runner = (invocation: Invocation) => Promise<Outcome>;

/** Rule 2 for a command without tests. Empty if it passed. */
async function blame(frozen: Frozen, sides: Sides, run: Runner): Promise<Observation[]> {
  const { command } = sides.head;
  const first = await run(sides.head);
  if (first.exitCode === 0) return [];
  const finding = (rule: string, effect: Observation['effect'], message: string, remedy?: string): Observation[] => [
    { rule, key: command.run, effect, message: `\`${command.run}\` ${message}`, remedy, output: excerpt(first.output) },
  ];
  const base = sides.base && (await run(sides.base));
  const overLimit = baseOverLimit(command.run, base, first);
  if (overLimit) return [overLimit];
  const alreadyRed = base !== undefined && base.exitCode !== 0 && (base.timedOut || !first.timedOut);
  const baseOutput = alreadyRed ? base.output : '';
  const lack = lackIn(first.output);
  const { added, total } = await compareOutputs(frozen, baseOutput, first.output);
  if (alreadyRed && (added.length === 0 || base.timedOut)) {
    if (total > 0 && !lack)
      return finding('old-failure', 'advice', 'already fails on the base, and has no new complaint.');
    const cause = lack ? `needs ${lack.what}` : `${howItFailed(first, command)} here and fails on the base too`;
    return finding('command-unusable', 'advice', `${cause}, so it says nothing about the change.`, lack?.remedy);
  }
  if (!base && lack)
    return finding('missing-service', 'unverified', `could not run: it needs ${lack.what}.`, lack.remedy);

  const second = await run({ ...sides.head, repeat: 1 });
  const repeated = (await compareOutputs(frozen, baseOutput, second.output)).added;
  if (second.exitCode === 0 || (alreadyRed && repeated.length === 0))
    return finding('flaky', 'advice', 'failed once, and not when run again.');
  const located = alreadyRed ? repeated : repeated.filter(({ line }) => line);
  if (located.length > 0) return diagnosticFindings(command.run, located, second.output);
  return finding(
    'command-failed',
    'binding',
    `${howItFailed(second, command)} twice on the head${base ? ', and not on the base' : ''}.`,
  );
}

/** The check for a build, typecheck or lint command. */
export async function checkPlain(
  context: Context,
  id: string,
  { own, ruling }: Plan,
  run: Runner = context.runs.plain,
): Promise<Evidence> {
  const sides = own ?? ruling;
  if (!sides) return skipped(id, `there is no ${id} command of its own`);
  const observations = own ? await blame(context.frozen, own, run) : [];
  if (ruling) {
    // Where the tip's command fails without naming a line, it no longer applies, as after a move to another tool.
    const underTip = await blame(context.frozen, ruling, context.runs.plain);
    const remedy =
      "This is the base branch's command, which a change cannot loosen. Change the script in a pull request of its own.";
    observations.push(
      ...underTip.filter(({ rule }) => rule === 'new-diagnostic').map((found) => ({ ...found, remedy })),
    );
  }
  if (!own && observations.length === 0) return skipped(id, `the head has no ${id} command`);
  const [note] = observations;
  const evidence = checked(id, observations, note?.message ?? `\`${sides.head.command.run}\` passed`);
  return observations.length === 1 && note?.rule === 'command-unusable'
    ? { ...skipped(id, note.message), observations }
    : evidence;
}
