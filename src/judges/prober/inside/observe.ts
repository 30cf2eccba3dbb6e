import { types } from 'node:util';
import vm from 'node:vm';
import { HANGS, LATER, type Seen } from '../protocol.ts';
import { isEngineError, isRaisedInSubject } from './accidents.ts';
import { describe } from './describe.ts';
import { fireNextTimer, real, resetWorld, world } from './pin.ts';
import { methodsOf } from './surface.ts';

export interface Tools {
  /** Runs one step and records how it ends. A throw does not stop the later steps. */
  call(step: () => unknown): unknown;
  /** Records each call of a callback. */
  spy(callback: (...args: unknown[]) => unknown): unknown;
  /** Records whether an argument is changed. */
  watch(argument: unknown): unknown;
}

export type Program = (tools: Tools) => Promise<void>;

interface Recording {
  seen: Seen;
  watched: { argument: unknown; before: string }[];
  calls: string[];
  spies: number;
  called: number;
  over?: boolean;
  /** The step has given its result, so a callback that comes now is asynchronous. */
  returned: boolean;
}

const PENDING = 'stays pending';
const MAX_TURNS = 60;
const MAX_CALLS = 30;
const MAX_CALLS_MADE = 20_000;

function failure(verb: string, error: unknown): Partial<Seen> {
  if (!isEngineError(error)) return { result: `${verb} ${describe(error)}` };
  // The engine's wording holds the names of variables, which a refactor may change.
  const accident = isRaisedInSubject(error) ? `${error.name}: ${error.message}` : undefined;
  return { result: `${verb} ${error.name}`, accident };
}

function success(verb: string, value: unknown): Partial<Seen> {
  return { result: `${verb} ${describe(value)}`, methods: methodsOf(value) };
}

function toolsFor(recordings: Recording[], results: unknown[]): Tools {
  return {
    call(step) {
      const seen: Seen = { ...HANGS };
      const recording: Recording = { seen, watched: [], calls: [], spies: 0, called: 0, returned: false };
      const index = recordings.push(recording) - 1;
      try {
        const value = step();
        results[index] = value;
        Object.assign(seen, types.isPromise(value) ? { result: PENDING } : success('returns', value));
        if (types.isPromise(value)) {
          value.then(
            (resolved) => Object.assign(seen, success('resolves', resolved)),
            (error) => Object.assign(seen, failure('rejects', error)),
          );
        }
        return value;
      } catch (error) {
        Object.assign(seen, failure('throws', error));
      } finally {
        recording.returned = true;
      }
    },
    spy(callback) {
      const recording = recordings.at(-1) as Recording;
      const label = recording.spies++ > 0 ? `#${recording.spies}` : '';
      return new Proxy(callback, {
        apply(target, self, args) {
          // A loop that a callback keeps going must end, and must not outlive its probe.
          if (recording.over || ++recording.called > MAX_CALLS_MADE)
            throw new Error('The callback was called without end.');
          // Arguments that the callback does not declare, such as the index from `map`, come and go in refactors.
          if (recording.calls.length < MAX_CALLS) {
            recording.calls.push(`${recording.returned ? LATER : ''}${label}${describe(args.slice(0, target.length))}`);
          }
          return Reflect.apply(target, self, args);
        },
      });
    },
    watch(argument) {
      recordings.at(-1)?.watched.push({ argument, before: describe(argument) });
      return argument;
    },
  };
}

/** Lets promises, timers and file access finish, as far as they will. */
async function settle(recordings: Recording[], isDone: () => boolean): Promise<void> {
  const usesCallbacks = (): number => recordings.reduce((sum, { calls }) => sum + calls.length, 0);
  for (let turn = 0, idle = 0; turn < MAX_TURNS && idle < 8; turn++) {
    const calls = usesCallbacks();
    await new Promise((resolve) => real.setImmediate(resolve));
    if (process.getActiveResourcesInfo().some((resource) => /^(FSReq|CloseReq)/.test(resource))) {
      await new Promise((resolve) => real.setTimeout(resolve, 5));
    } else if (!fireNextTimer() && calls === usesCallbacks()) {
      if (isDone() && recordings.every(({ seen }) => seen.result !== PENDING)) return;
      idle++;
    }
  }
}

const START = Symbol.for('pair-verify.start');
let starter: vm.Script | undefined;

/** Only the engine's own watchdog can stop a regular expression. False if it had to. */
function finishesWithin(timeout: number, start: () => void): boolean {
  starter ??= new vm.Script(`globalThis[Symbol.for('${START.description}')]()`, { filename: 'pair-verify-start' });
  Reflect.set(globalThis, START, start);
  try {
    starter.runInThisContext({ timeout });
    return true;
  } catch {
    return false;
  }
}

function conclude({ seen, watched, calls, called }: Recording): Seen {
  if (called > MAX_CALLS_MADE) return HANGS;
  const after = watched.map(({ argument }) => describe(argument));
  const changed = watched.some(({ before }, n) => before !== after[n]);
  const random = world.draws > 0 || undefined;
  return { ...seen, arguments: changed ? after.join(', ') : 'unchanged', callbacks: calls.join(' '), random };
}

/**
 * Runs a program and tells what each step did. A step hangs when it uses `patienceMs` of processor time. `results` is
 * filled with what each step returned.
 */
export async function observe(
  program: Program,
  patienceMs = 3000,
  results: unknown[] = [],
  wallMs = patienceMs * 1.2,
): Promise<Seen[]> {
  const recordings: Recording[] = [];
  const ignore = (): void => {};
  const started = process.cpuUsage();
  let done = false;
  resetWorld();
  world.probing = true;
  process.on('uncaughtException', ignore).on('unhandledRejection', ignore);
  const finished = finishesWithin(Math.ceil(wallMs), () => {
    program(toolsFor(recordings, results))
      .catch(ignore)
      .then(() => {
        done = true;
      });
  });
  if (finished) await settle(recordings, () => done).catch(ignore);
  const seen = recordings.map(conclude);
  for (const recording of recordings) recording.over = true;
  for (const immediate of world.immediates.splice(0)) clearImmediate(immediate);
  process.off('uncaughtException', ignore).off('unhandledRejection', ignore);
  world.probing = false;
  const { user, system } = process.cpuUsage(started);
  // On a busy machine the time may have gone to other processes.
  const starved = !finished && (user + system) / 1000 < patienceMs && wallMs < patienceMs * 8;
  return starved ? observe(program, patienceMs, results, wallMs * 3) : seen;
}
