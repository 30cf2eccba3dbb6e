import { EventEmitter } from 'node:events';
import path from 'node:path';
import { Readable } from 'node:stream';
import { MAX_MESSAGE } from '../records.ts';
import { studyNodeTest } from '../study/node-test.ts';
import { isStudy } from '../study/notes.ts';
import { claim, isClaimed } from './claim.ts';
import { describeError, isWanted, narrowed, record, recordFileFailure, recordProgress, recordTest } from './record.ts';
import { beforeSpawn, variableOf } from './spawns.ts';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  message?: string;
  skip?: unknown;
  todo?: unknown;
  details?: { type?: string; error?: Error & { failureType?: string } };
}

let onResult: ReturnType<typeof studyNodeTest> | undefined;

const RUNNER = 'node:test';

function isFileEvent({ name, nesting, file }: TestEvent): boolean {
  return nesting === 0 && typeof name === 'string' && path.resolve(name) === file;
}

/** Follows the process that runs one file, and blames the file for an exit code that no test explains. */
function watchFile(file: string): { failed: boolean; notes: string[] } {
  const state = { failed: false, notes: [] as string[] };
  recordProgress('begin', file);
  process.on('uncaughtExceptionMonitor', (error) => state.notes.push(describeError(error)));
  // Node's runner sets the exit code, and reports what was cut short, in listeners that come after ours.
  const emit = process.emit as (...args: unknown[]) => boolean;
  process.emit = function (this: unknown, ...args: unknown[]): boolean {
    const handled = emit.apply(this, args);
    if (args[0] !== 'exit') return handled;
    const code = process.exitCode ?? args[1];
    if (code && !state.failed) recordFileFailure(file, state.notes.join('\n') || `It exited with code ${code}.`);
    recordProgress('end', file);
    return handled;
  } as typeof process.emit;
  return state;
}

/** Events come in the order of the source: a test starts, its subtests start and end, and then it ends. */
function readTests(stream: EventEmitter, entry: string | undefined, state: ReturnType<typeof watchFile>): void {
  const open: { name: string; isParent: boolean }[] = [];
  stream.on('test:start', ({ name, nesting }: TestEvent) => {
    const parent = open[nesting - 1];
    if (parent) parent.isParent = true;
    open[nesting] = { name, isParent: false };
  });
  stream.on('test:diagnostic', ({ message }: TestEvent) => {
    if (message?.startsWith('Error:')) state.notes.push(message);
  });
  const finish = (event: TestEvent): void => {
    const { name, nesting, details } = event;
    const error = details?.error;
    const skipped = [event.skip, event.todo].some((mark) => mark !== undefined && mark !== false);
    const isParent = open[nesting]?.name === name && open[nesting].isParent;
    const failedItself = error && !skipped && error.failureType !== 'subtestsFailed';
    if (!failedItself && (isParent || (details?.type === 'suite' && !skipped))) return;
    const file = entry ?? event.file;
    const message = error && describeError(error.cause ?? error);
    state.failed ||= Boolean(failedItself);
    if (isFileEvent(event)) {
      if (message) recordFileFailure(file, message);
      return;
    }
    const titles = [...open.slice(0, nesting).map((parent) => parent.name), name];
    const line = event.file?.endsWith(`${file}`) ? event.line : undefined;
    recordTest(file, titles, skipped ? 'skipped' : error ? 'failed' : 'passed', { message, line });
    if (!skipped) onResult?.(titles.join(' > '), !error);
  };
  stream.on('test:pass', finish).on('test:fail', finish);
}

/** In the process that starts one child a file. The children record their tests; only it sees how they died. */
function readFiles(stream: EventEmitter): void {
  const errors = new Map<string, string>();
  stream.on('test:stderr', ({ file = '', message }: TestEvent) => {
    const key = path.resolve(file);
    errors.set(key, `${errors.get(key) ?? ''}${message}`.slice(-MAX_MESSAGE));
  });
  stream.on('test:fail', (event: TestEvent) => {
    const error = event.details?.error;
    if (!isFileEvent(event) || error?.failureType === 'subtestsFailed') return;
    recordFileFailure(event.file, errors.get(`${event.file}`) ?? describeError(error?.cause ?? error));
  });
  if (!narrowed) return;
  beforeSpawn((spawn) => {
    if (variableOf(spawn, 'NODE_TEST_CONTEXT') && !isWanted(`${spawn.args.at(-1)}`)) {
      Object.assign(spawn, { file: '/bin/sh', args: ['sh', '-c', ':'] });
    }
  });
}

/**
 * Node has no way to add a reporter that leaves the user's own alone, so this waits for the first event of the
 * stream that feeds them all. `found` says whether to stop waiting.
 */
function awaitStream(found: (stream: EventEmitter, event: TestEvent) => boolean): void {
  const prototype: Partial<EventEmitter> = Readable.prototype;
  prototype.emit = function (this: EventEmitter, type: string | symbol, ...args: unknown[]): boolean {
    const isFirst = (type === 'test:enqueue' || type === 'test:start') && this.constructor.name === 'TestsStream';
    if (isFirst && found(this, args[0] as TestEvent)) delete prototype.emit;
    return EventEmitter.prototype.emit.call(this, type, ...args);
  };
}

/** Covers `node --test`, its children, `run()` and a test file that is started directly. */
export function watchNodeTest(): void {
  const isMain = process.execArgv.includes('--test');
  const entry = isMain || !process.argv[1] ? undefined : path.resolve(process.argv[1]);
  if (isMain) record({ type: 'runner', runner: RUNNER });
  if (entry && process.env.NODE_TEST_CONTEXT) {
    if (!isWanted(entry)) process.exit(0);
    claim(RUNNER);
    if (isStudy) onResult = studyNodeTest(entry);
    const state = watchFile(entry);
    awaitStream((stream, event) => {
      if (!isFileEvent(event)) readTests(stream, entry, state);
      return !isFileEvent(event);
    });
    return;
  }
  awaitStream((stream, event) => {
    if (isClaimed()) return true;
    if (isFileEvent(event)) {
      record({ type: 'runner', runner: RUNNER });
      readFiles(stream);
      return true;
    }
    claim(RUNNER);
    // The entry may only import the test files, so each test is placed where it was declared.
    readTests(stream, undefined, entry ? watchFile(entry) : { failed: false, notes: [] });
    return true;
  });
}
