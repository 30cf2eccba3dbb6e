import type { Limits, Outcome } from '../sandbox.ts';

const UNITS: Record<keyof Limits, string> = {
  memoryMb: 'MB of memory',
  processes: 'processes and threads',
  diskMb: 'MB of disk',
  commandSeconds: 'seconds for a command',
};
const NOTICE = /\nPair Verify stopped this at (the operator's limit of [\w. ]+)\.\n$/;

export const LIMIT_REMEDY =
  'Ask whoever runs Pair Verify to raise this limit, or make the command need less. A policy cannot lift it.';

/** A task that passed a limit is cut short like one that timed out, so it is blamed and cached by the same rules. */
export function stoppedAt(limit: keyof Limits, limits: Limits, outcome: Outcome): Outcome {
  const notice = `\nPair Verify stopped this at the operator's limit of ${limits[limit]} ${UNITS[limit]}.\n`;
  return { ...outcome, exitCode: undefined, timedOut: true, output: outcome.output + notice };
}

/** The limit that ended a command, for a sentence: "the operator's limit of 512 MB of memory". */
export function limitHit({ timedOut, output }: Pick<Outcome, 'timedOut' | 'output'>): string | undefined {
  return timedOut ? NOTICE.exec(output.slice(-200))?.[1] : undefined;
}
