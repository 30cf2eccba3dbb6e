import { type Profiler, Session } from 'node:inspector';
import vm from 'node:vm';
import { real, resetWorld, world } from '../inside/pin.ts';
import type { Series } from './protocol.ts';

export interface Run {
  /** Processor time. */
  ms: number;
  threw: boolean;
  /** The watchdog ended it. */
  stopped: boolean;
}

const START = Symbol.for('pair-verify.growth');
let session: Session | undefined;
let starter: vm.Script | undefined;

/** Has the engine count every block that runs. Call it before the subject loads. */
export function startCounting(): void {
  session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  process.on('unhandledRejection', () => {});
}

/** How many blocks of the repository and its packages ran since the last call. It is the same on every machine. */
export function takeSteps(): number {
  let scripts: Profiler.ScriptCoverage[] = [];
  // A session with the own thread answers at once.
  session?.post('Profiler.takePreciseCoverage', (_, reply) => {
    scripts = reply?.result ?? [];
  });
  return scripts
    .filter(({ url }) => /^(file:|\/)/.test(url) && !url.endsWith(__filename))
    .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
    .reduce((sum, { count }) => sum + count, 0);
}

/** The clock also counts other processes, and processor time the engine's other threads, so the less is the truer. */
function stopwatch(): () => number {
  const [cpu, wall] = [process.cpuUsage(), process.hrtime.bigint()];
  return () => {
    const elapsed = Number(process.hrtime.bigint() - wall) / 1e6;
    const { user, system } = process.cpuUsage(cpu);
    return Math.min(elapsed, (user + system) / 1000 || elapsed);
  };
}

/** Times the calls alone, not the making of their input. Timers never fire, so what waits for one is left out. */
export async function run(series: Series, size: number, patienceMs: number, wallMs = patienceMs * 2): Promise<Run> {
  const calls = series(size);
  const result: Run = { ms: 0, threw: false, stopped: false };
  let read = stopwatch();
  let ended: Promise<void> | undefined;
  resetWorld();
  world.probing = true;
  Reflect.set(globalThis, START, () => {
    read = stopwatch();
    ended = (async () => calls())().then(
      () => {},
      () => {
        result.threw = true;
      },
    );
  });
  starter ??= new vm.Script(`globalThis[Symbol.for('${START.description}')]()`);
  try {
    starter.runInThisContext({ timeout: wallMs });
    await Promise.race([ended, new Promise((resolve) => real.setImmediate(resolve))]);
  } catch {
    result.stopped = true;
  }
  result.ms = read();
  world.probing = false;
  const starved = result.stopped && result.ms < patienceMs && wallMs < patienceMs * 20;
  return starved ? run(series, size, patienceMs, wallMs * 4) : result;
}
