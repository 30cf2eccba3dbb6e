import { setTimeout as sleep } from 'node:timers/promises';
import { type Lack, lackIn } from '../../gates/commands/lack.ts';
import type { Step } from '../../policy/checks.ts';
import type { Failure } from '../plan.ts';
import type { RunningApp } from './app.ts';
import { startGroup } from './group.ts';
import { isSuccess, send } from './http.ts';

function missingFrom(text: string, { output = [] }: Step): string | undefined {
  const lines = (some: string): string => some.replaceAll('\r\n', '\n');
  const missing = output.find((wanted) => !lines(text).includes(lines(wanted)));
  return missing === undefined ? undefined : JSON.stringify(missing);
}

async function runCommand(run: string, step: Step, seconds: number, app?: RunningApp): Promise<Failure | undefined> {
  const group = startGroup(run, app?.env() ?? {});
  const code = await Promise.race([group.exited, sleep(seconds * 1000, undefined)]);
  const [output, wanted] = [group.output(), step.exit ?? 0];
  if (code === undefined) return { message: `\`${run}\` did not end within ${seconds} s`, output, timedOut: true };
  if (code !== wanted) return { message: `\`${run}\` exited with ${code}, not ${wanted}`, output };
  const missing = missingFrom(output, step);
  return missing ? { message: `\`${run}\` did not print ${missing}`, output } : undefined;
}

async function ask(request: string, step: Step, seconds: number, { port }: RunningApp): Promise<Failure | undefined> {
  const { status, body } = await send(port, { ...step, request }, seconds);
  if (status === 0) return { message: `${request} got no answer (${body})`, output: '', timedOut: true };
  if (step.status ? status !== step.status : !isSuccess(status))
    return { message: `${request} answered ${status}, not ${step.status ?? '2xx'}`, output: body };
  const missing = missingFrom(body, step);
  return missing ? { message: `the answer to ${request} lacks ${missing}`, output: body } : undefined;
}

/** A connection that the app itself refused is its fault, and no lack of this machine. */
function lackBehind(output: string, app: RunningApp | undefined): Lack | undefined {
  const lack = lackIn(output);
  if (!app || lack?.kind !== 'service') return lack;
  return app.isAlive() && !new RegExp(`(:|port )${app.port}\\b`).test(output) ? lack : undefined;
}

/** Undefined if the step went as expected. */
export async function takeStep(step: Step, seconds: number, app?: RunningApp): Promise<Failure | undefined> {
  const { run, request, restart } = step;
  if (app && restart) return (await app.stop(restart)) ?? app.start();
  const logged = app?.log().length;
  let failure: Failure | undefined;
  if (run) failure = await runCommand(run, step, seconds, app);
  else if (app && request) failure = await ask(request, step, seconds, app);
  else throw new Error('This step needs an app.');
  if (!failure) return undefined;
  const log = app?.log().slice(logged).trim();
  const output = log ? `${failure.output}\n\nThe app printed:\n${log}` : failure.output;
  return { ...failure, output, lack: lackBehind(output, app) };
}
