import * as core from '@actions/core';
import { messageOf } from '../errors.ts';
import { oneLine, printable } from '../report/plain-text.ts';

export function say(line: string): void {
  core.info(printable(line));
}

/** While `work` runs, the runner takes nothing in the log for a command. */
export async function withCommandsStopped<Result>(work: () => Promise<Result>): Promise<Result> {
  const token = crypto.randomUUID();
  core.info(`::stop-commands::${token}`);
  try {
    return await work();
  } finally {
    core.info(`::${token}::`);
  }
}

/** For work that is no part of the verdict: its failure is a warning. */
export async function tryTo<Result>(what: string, work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    core.warning(printable(`Could not ${what}: ${oneLine(messageOf(error))}`));
    return undefined;
  }
}

export async function writeStepSummary(markdown: string): Promise<void> {
  await tryTo('write the step summary', () => core.summary.addRaw(markdown).write());
}
