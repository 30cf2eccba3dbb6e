import fs from 'node:fs';
import path from 'node:path';
import { excerpt } from '../../sandbox/capped-output.ts';
import { type Answer, type Plan, RESULT_FILE, type Result } from '../plan.ts';
import { openApp, type RunningApp } from './app.ts';
import { startGroup } from './group.ts';
import { send } from './http.ts';
import { takeStep } from './steps.ts';

const MAX_RECORDED_CHARS = 2 ** 18;

function end(exitCode: number, output: string): void {
  process.stdout.write(`${output}\n`, () => process.exit(exitCode));
}

async function record({ requests = [], timeout }: Plan, { port }: RunningApp): Promise<Answer[]> {
  const steady = (text: string): string => text.slice(0, MAX_RECORDED_CHARS).replaceAll(`localhost:${port}`, 'app');
  const answers: Answer[] = [];
  for (const request of requests) {
    const answer = await send(port, request, timeout);
    answers.push({ ...answer, location: steady(answer.location), body: steady(answer.body) });
  }
  return answers;
}

async function examine(plan: Plan, app: RunningApp | undefined): Promise<Result> {
  for (const [n, step] of (plan.steps ?? []).entries()) {
    const failure = await takeStep(step, plan.timeout, app);
    const place = app ? `at step ${n + 1}, ` : '';
    if (failure) return { failure: { ...failure, message: place + failure.message }, answers: [] };
  }
  return { answers: app ? await record(plan, app) : [] };
}

async function main(file: string): Promise<void> {
  const plan: Plan = JSON.parse(fs.readFileSync(file, 'utf8'));
  // A check may well look for stray files.
  fs.rmSync(file);
  const app = plan.app && (await openApp(plan.app));
  const unstarted = await app?.start();
  if (plan.handOver && !unstarted) {
    const group = startGroup(plan.handOver, app?.env() ?? {});
    return end(await group.exited, group.output());
  }
  const { failure: whole, answers } = unstarted ? { failure: unstarted, answers: [] } : await examine(plan, app);
  const failure = whole && { ...whole, output: excerpt(whole.output) };
  fs.writeFileSync(path.join(`${process.env.PAIR_VERIFY_OUT}`, RESULT_FILE), JSON.stringify({ failure, answers }));
  if (!failure) return end(0, 'Every step went as expected.');
  // In quotes, nothing in it can read as a failed assertion.
  if (plan.handOver || (failure.lack && !unstarted))
    return end(2, JSON.stringify(`${failure.message}: ${failure.output}`));
  end(1, `${failure.output}\nAssertionError: ${failure.message}`);
}

void main(process.argv[2] as string);
