import { posix } from 'node:path';
import { isTest } from '../../freeze/file-kinds.ts';
import type { TestResult, TestRun } from '../../runners/results.ts';
import type { Side } from './sources.ts';
import { type Shape, writtenAs } from './syntax/outline.ts';

/** A test that ran, with its code where the change touches its file and we can read it. */
export interface Case {
  result: TestResult;
  /** Also known for a step of a script, such as `tsx test/cart.test.ts`. */
  file: string;
  shape?: Shape;
}

function fileOfStep({ name }: TestResult): string {
  const [, folder = ''] = /^(\S+): /.exec(name) ?? [];
  if (!/^(\S+: )?(\w+=\S* )*(npx )?(node|tsx|ts-node|bun|deno|python3?|ruby|(ba)?sh)\s/.test(name)) return '';
  const path = name.split(/[\s'"]+/).findLast((word) => /^[^*]+\.\w+$/.test(word) && isTest(word));
  return path ? posix.join(folder, path) : '';
}

export function casesOf(run: TestRun, side: Side): Case[] {
  return run.tests.flatMap((result) => {
    const file = result.kind === 'step' ? fileOfStep(result) : result.file;
    if (result.kind === 'step' && !file) return [];
    const outline = side.outline(file);
    return {
      result,
      file,
      shape: result.kind === 'test' ? outline && writtenAs(outline, result.name) : outline?.whole,
    };
  });
}

/** The case as a finding names it: a step goes by its file. */
export function shown({ result, file }: Case): TestResult {
  return result.kind === 'test' ? result : { ...result, kind: 'file', file };
}
