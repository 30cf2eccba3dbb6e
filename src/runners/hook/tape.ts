import type { EventEmitter } from 'node:events';
import { claim, isClaimed } from './claim.ts';
import { describeError, recordFileFailure, recordProgress, recordTest } from './record.ts';

interface TapeTest extends EventEmitter {
  name: string;
  _skip?: boolean;
  _todo?: boolean;
}

type Assertion = string | { ok: boolean; name?: string; skip?: unknown; todo?: unknown; error?: unknown };

interface Results {
  push(test: TapeTest): void;
}

/** The repository's file nearest the top of a stack. */
function ownFile(stack = ''): string | undefined {
  const frames = stack.split('\n').flatMap((line) => line.match(/^ +at (?:[^(]*\()?(.+):\d+:\d+\)?$/)?.[1] ?? []);
  return frames.find((file) => !/^node:|\/node_modules\//.test(file) && file !== __filename);
}

/** Tape's TAP has neither files nor nesting, and is often piped into a formatter, so its tests are followed directly. */
function follow(test: TapeTest, file: string | undefined, parents: string[], waiting: Map<TapeTest, () => void>): void {
  const titles = [...parents, test.name];
  const failures: string[] = [];
  let [isParent, asserted] = [false, false];
  waiting.set(test, () => recordTest(file, titles, 'skipped'));
  test.on('prerun', () => {
    waiting.delete(test);
    if (file) recordProgress('begin', file);
  });
  test.on('test', (child: TapeTest) => {
    isParent = true;
    follow(child, file, titles, waiting);
  });
  test.on('result', (result: Assertion) => {
    if (typeof result === 'string' || result.skip || result.todo) return;
    asserted = true;
    if (!result.ok) failures.push(describeError(result.error ?? result.name));
  });
  test.once('end', () => {
    if (failures.length > 0) recordTest(file, titles, 'failed', { message: failures.join('\n') });
    else if (test._skip || test._todo) recordTest(file, titles, 'skipped');
    else if (asserted || !isParent) recordTest(file, titles, 'passed');
    if (file) recordProgress('end', file);
  });
}

export function adaptTape({ prototype }: { prototype: Results }): void {
  const { push } = prototype;
  const waiting = new Map<TapeTest, () => void>();
  let ours: Results | undefined;
  prototype.push = function (this: Results, test): void {
    if (!isClaimed()) {
      claim('tape');
      ours = this;
      process.on('uncaughtExceptionMonitor', (error) => recordFileFailure(ownFile(error?.stack), describeError(error)));
      process.prependListener('exit', () => {
        for (const skip of waiting.values()) skip();
      });
    }
    if (this === ours) follow(test, ownFile(new Error().stack), [], waiting);
    push.call(this, test);
  };
}
