import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as core from '@actions/core';
import { context } from '@actions/github';
import type { Change } from '../freeze/freeze.ts';
import { git } from '../freeze/git.ts';
import type { Client } from '../github/client.ts';
import { remoteOf } from '../github/pull-request.ts';
import { setUpSandbox } from '../sandbox/setup.ts';
import { removeTree } from '../workspace/scratch.ts';
import type { Inputs } from './inputs.ts';
import { say, withCommandsStopped } from './log.ts';

/** What every task of the Action is given. */
export interface Job extends Inputs {
  client: Client;
  signal: AbortSignal;
}

/** The runner empties this folder after each job. */
export function runnerTemp(): string {
  return process.env.RUNNER_TEMP || os.tmpdir();
}

export function makeFolder(): Promise<string> {
  return fs.mkdtemp(path.join(runnerTemp(), 'pair-verify-'));
}

/** Gives `work` a sandbox and an empty repository to fetch into, so the job needs no checkout. */
export async function withRepository<Result>(
  { token }: Job,
  work: (source: Pick<Change, 'repo' | 'remote'>) => Promise<Result>,
): Promise<Result> {
  const remote = remoteOf(context.serverUrl, context.repo, token);
  core.setSecret(remote.authorization.replace('Basic ', ''));
  const repo = await makeFolder();
  await git(repo, ['init', '--quiet', '--bare']);
  return withCommandsStopped(async () => {
    // Where this fails, the report is BLOCKED and says why.
    await setUpSandbox(say);
    return work({ repo, remote });
  }).finally(() => removeTree(repo));
}
