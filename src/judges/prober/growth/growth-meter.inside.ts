// Works through a plan, and writes each reading as it comes, since the subject may end the process.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { memo } from '../../../memo.ts';
import { load } from '../inside/load.ts';
import { real } from '../inside/pin.ts';
import { growthOf, screen } from './measure.ts';
import { startCounting, takeSteps } from './meter.ts';
import { PLAN_FILE, type Plan, READINGS, type Reading } from './protocol.ts';

const SCREEN_STEPS = 15_000_000;
/** The backstop, for work that has no steps to count. */
const SCREEN_MS = 1000;

const loaded = memo(async (address: string) => {
  const { subject } = await load(JSON.parse(address));
  takeSteps();
  return { subject };
});

async function read(task: Plan['task'], { address, program }: Plan['series'][number]): Promise<Reading> {
  const { subject } = await loaded(JSON.stringify(address));
  const series = vm.compileFunction(`'use strict'; return ${program}`, ['subject'])(subject);
  return task !== 'measure'
    ? screen(series, task === 'confirm')
    : { steps: 0, ms: 0, threw: false, power: await growthOf(series) };
}

async function main(): Promise<void> {
  const plan: Plan = JSON.parse(fs.readFileSync(PLAN_FILE, 'utf8'));
  const out = path.join(process.env.PAIR_VERIFY_OUT ?? '', READINGS);
  let [steps, ms] = [0, 0];
  startCounting();
  for (const series of plan.series) {
    const reading = await read(plan.task, series).catch(() => null);
    fs.appendFileSync(out, `${JSON.stringify(reading)}\n`);
    steps += reading?.steps ?? 0;
    ms += reading?.ms ?? 0;
    if (steps > SCREEN_STEPS || ms > SCREEN_MS) break;
  }
  real.exit(0);
}

// A module may fail later, from a timer or a server that it started as it loaded.
process.on('uncaughtException', () => {});
void main();
