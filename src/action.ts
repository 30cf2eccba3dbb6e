import * as core from '@actions/core';
import { context } from '@actions/github';
import { defaults } from '@actions/github/lib/utils';
import { commandsTask } from './action/commands-task.ts';
import { type Inputs, readInputs } from './action/inputs.ts';
import type { Job } from './action/job.ts';
import { say } from './action/log.ts';
import { causeOf, giveUp } from './action/outcome.ts';
import { verifyTask } from './action/verify-task.ts';
import { modelKeys } from './cli/models.ts';
import { openClient } from './github/client.ts';

const TASKS: Record<Inputs['task'], (job: Job) => Promise<void>> = {
  verify: verifyTask,
  commands: commandsTask,
  publish: async (job) => (await import('./action/publish-task.ts')).publishTask(job),
};

async function run(signal: AbortSignal): Promise<void> {
  let trial = false;
  try {
    const inputs = readInputs();
    const { token } = inputs;
    trial = inputs.trial;
    for (const secret of [token, ...modelKeys(process.env)]) core.setSecret(secret);
    const client = openClient({ token, baseUrl: context.apiUrl, request: { ...defaults.request, signal }, say });
    await TASKS[inputs.task]({ ...inputs, client, signal });
  } catch (error) {
    await giveUp(causeOf(error, signal.aborted), trial && !signal.aborted);
  }
}

const cancellation = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => cancellation.abort());
await run(cancellation.signal);
