import os from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { freePort, startApp, until } from '../../test/support/app.ts';
import { waitingJobs } from '../../test/support/app-scene.ts';
import { startGitHub } from '../../test/support/fake-github/index.ts';
import { installApp } from '../../test/support/fake-github/installation.ts';
import { startPostgres } from '../../test/support/postgres.ts';
import { tempDir } from '../../test/support/repository.ts';
import { type Sent, trafficOn } from './traffic.ts';

const DELIVERIES = 1000;
const KILLS = 20;
const KILL_EVERY = Math.ceil(DELIVERIES / (KILLS + 1));
const PAUSE_MS = 70;
const SETTLE_SECONDS = 120;
const TARGET_P99_MS = 200;

const queue = z.enum(['embedded', 'postgres']).default('embedded').parse(process.argv[2]);
const github = await startGitHub();
const installed = await installApp(github);
// The App's search for missed deliveries finds nothing, so it cannot make up for a lost one.
installed.listed.length = 0;
const traffic = trafficOn(github);
const postgres = queue === 'postgres' ? await startPostgres() : undefined;

async function processFor(args: string[], workers: number) {
  const port = `${await freePort()}`;
  const own = { PORT: port, WORKER_PORT: port, DATA_DIR: tempDir(), WORKERS: `${workers}` };
  const env = { ...installed.env, ...own, DATABASE_URL: postgres?.url ?? '', JOB_HEARTBEAT_SECONDS: '10' };
  const start = () => startApp(env, args);
  return { start, running: start() };
}

const roles = postgres
  ? [processFor([], 0), processFor(['worker'], 1), processFor(['worker'], 1)]
  : [processFor([], 2)];
const processes = await Promise.all(roles);
const { url } = processes[0].running;
const sender = new Worker(new URL('sender.mjs', import.meta.url));
const sent: Sent[] = [];
const answers: { turn: number; status?: number; ms: number }[] = [];
sender.on('message', (answer) => answers.push(answer));
const loads: number[] = [];
let kills = 0;

/** Each kill comes at another moment of the delivery that was just sent. Sending pauses until the process is back. */
async function killNext() {
  const victim = processes[kills % processes.length];
  await setTimeout(kills++);
  await victim.running.stop('SIGKILL');
  victim.running = victim.start();
  await victim.running.healthy();
  loads.push(os.loadavg()[0]);
  console.error(`Kill ${kills} of ${KILLS}: ${await waitingJobs(url)} jobs wait`);
}

const acknowledged = () => answers.filter(({ status }) => status === 200);
const withoutEffect = () =>
  [...new Set(acknowledged().map(({ turn }) => sent[turn]))].filter((one) => !one.hasEffect());
const unfinished = () => github.state.checkRuns.filter(({ status }) => status !== 'completed');

async function isSettled() {
  await setTimeout(1000);
  return answers.length === DELIVERIES && (await waitingJobs(url)) === 0 && unfinished().length === 0;
}

async function report(seconds: number) {
  const times = acknowledged().map(({ ms }) => Math.round(ms));
  const percentile = (share: number) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
  const titles = github.state.checkRuns.filter(({ name }) => name === 'Pair Verify').map(({ output }) => output.title);
  const kinds = titles.map((title) => title.match(/PASS|NEEDS_WORK|BLOCKED/)?.[0] ?? title);
  const faults = {
    lost: withoutEffect().length,
    duplicateComments: traffic.duplicateComments(),
    staleSummaries: traffic.staleSummaries(),
    unfinishedChecks: unfinished().length,
    waitingJobs: await waitingJobs(url),
    refusedRequests: github.faults.length,
  };
  console.log({
    queue,
    sent: sent.length,
    repeats: sent.length - new Set(sent).size,
    acknowledged: times.length,
    kills,
    ...faults,
    checks: Object.fromEntries(kinds.map((kind) => [kind, kinds.filter((other) => other === kind).length])),
    acknowledgementMs: { p50: percentile(0.5), p99: percentile(0.99), most: percentile(1) },
    seconds: Math.round(seconds),
    load: `${Math.min(...loads).toFixed(1)} to ${Math.max(...loads).toFixed(1)} on ${os.availableParallelism()} cores`,
  });
  if (Object.values(faults).some(Boolean) || !(percentile(0.99) < TARGET_P99_MS)) process.exitCode = 1;
}

try {
  for (const { running } of processes) await running.healthy();
  const start = performance.now();
  for (let turn = 0; turn < DELIVERIES; turn++) {
    sent.push(traffic.next(turn));
    sender.postMessage({ turn, url, secret: installed.env.WEBHOOK_SECRET, delivery: sent[turn].delivery });
    await ((turn + 1) % KILL_EVERY === 0 ? killNext() : setTimeout(PAUSE_MS));
  }
  await until('the queue to empty', isSettled, SETTLE_SECONDS).catch((error) => console.error(error.message));
  await report((performance.now() - start) / 1000);
} finally {
  await Promise.all([sender.terminate(), ...processes.map(({ running }) => running.stop())]);
  await postgres?.stop();
  installed.close();
  github.close();
}
