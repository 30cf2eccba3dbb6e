import childProcess from 'node:child_process';
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { seededRandom } from '../random.ts';
import { watchErrorConstructors } from './accidents.ts';

const EPOCH = Date.UTC(2024, 0, 15, 12);

interface Timer {
  due: number;
  every?: number;
  run(): void;
}

/** What one probe sees of time and chance. */
export const world = {
  /** A probe is running, so timers are virtual and output is dropped. */
  probing: false,
  elapsed: 0,
  draws: 0,
  random: seededRandom(1),
  timers: new Set<Timer>(),
  immediates: [] as NodeJS.Immediate[],
};

export const real = { setImmediate, setTimeout, exit: process.exit.bind(process) };

export function resetWorld(): void {
  Object.assign(world, { elapsed: 0, draws: 0, random: seededRandom(1), timers: new Set() });
}

/** Moves the clock to the next timer and runs it. False if there is none. */
export function fireNextTimer(): boolean {
  const [timer] = [...world.timers].sort((a, b) => a.due - b.due);
  if (!timer) return false;
  world.elapsed = timer.due;
  if (timer.every === undefined) world.timers.delete(timer);
  else timer.due += timer.every;
  timer.run();
  return true;
}

/** Runs `instead` in place of a method, keeping its other properties. It is given a call of the original. */
function intercept(owner: object, name: string, instead: (args: unknown[], original: () => unknown) => unknown): void {
  const apply = (target: () => unknown, self: unknown, args: unknown[]): unknown =>
    instead(args, () => Reflect.apply(target, self, args));
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

function addTimer([action, delay, ...args]: unknown[], repeats: boolean): Timer {
  const wait = Math.max(1, Number(delay) || 1);
  const timer = {
    due: world.elapsed + wait,
    every: repeats ? wait : undefined,
    run: () => (action as (...args: unknown[]) => void)(...args),
    ref: () => timer,
    unref: () => timer,
    refresh: () => timer,
  };
  world.timers.add(timer);
  return timer;
}

function pinClock(): void {
  const now = (): number => EPOCH + world.elapsed;
  // A zone with summer time brings out mistakes that UTC hides.
  process.env.TZ = 'America/New_York';
  Date.now = now;
  performance.now = () => world.elapsed;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    apply: (target) => new target(now()).toString(),
  });
  Date.prototype.constructor = Date;
  intercept(globalThis, 'setImmediate', (_, original) => {
    const immediate = original() as NodeJS.Immediate;
    if (world.probing) world.immediates.push(immediate);
    return immediate;
  });
  for (const kind of ['Timeout', 'Interval']) {
    intercept(globalThis, `set${kind}`, (args, original) =>
      world.probing ? addTimer(args, kind === 'Interval') : original(),
    );
    intercept(globalThis, `clear${kind}`, ([timer], original) => world.timers.delete(timer as Timer) || original());
  }
}

function pinChance(): void {
  Math.random = () => {
    world.draws++;
    return world.random();
  };
  const counted = (_: unknown[], original: () => unknown): unknown => {
    world.draws++;
    return original();
  };
  for (const name of ['randomBytes', 'randomFillSync', 'randomInt', 'randomUUID']) intercept(crypto, name, counted);
  for (const name of ['getRandomValues', 'randomUUID']) intercept(crypto.webcrypto, name, counted);
}

let pinned = false;

/** Call it before the subject loads, which may keep its own references to the globals. */
export function pin(): void {
  if (pinned) return;
  pinned = true;
  pinClock();
  pinChance();
  watchErrorConstructors();
  for (const stream of [process.stdout, process.stderr]) {
    intercept(stream, 'write', (_, original) => world.probing || original());
  }
  // What another program does cannot be pinned, and it would outlive the probe.
  for (const name of ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork']) {
    intercept(childProcess, name, (_, original) => {
      if (!world.probing) return original();
      world.draws++;
      throw new Error('A probe starts no program.');
    });
  }
  process.exit = (code) => {
    throw new Error(`process.exit(${code ?? ''})`);
  };
  syncBuiltinESMExports();
}
