import { z } from 'zod';
import type { Step } from './records.ts';
import type { TestResult } from './results.ts';

/** A result, and the step of a script that gave it. */
export type Found = TestResult & { step?: string };

export interface Records {
  /** The runners that started, by step. */
  runners: Map<string | undefined, Set<string>>;
  results: Found[];
  steps: Map<string, Step & { exitCode?: number }>;
  /** Test files that began and never ended, with their steps. */
  unfinished: { file: string; step?: string }[];
}

const RUNNERS = ['node:test', 'jest', 'vitest', 'mocha', 'tape', 'tap', 'ava'];

function recordSchema() {
  const step = z.string().optional();
  return z.discriminatedUnion('type', [
    z.object({ type: z.literal('runner'), runner: z.enum(RUNNERS), step }),
    z.object({ type: z.enum(['begin', 'end']), file: z.string(), step }),
    z.object({
      type: z.literal('result'),
      kind: z.enum(['test', 'file']),
      file: z.string(),
      name: z.string(),
      status: z.enum(['passed', 'failed', 'skipped']),
      message: z.string().optional(),
      line: z.int().positive().optional().catch(undefined),
      step,
    }),
    z.object({
      type: z.literal('step'),
      id: z.string(),
      parent: step,
      command: z.string(),
      dir: z.string(),
      tolerated: z.boolean(),
      exitCode: z.int().optional(),
    }),
  ]);
}

export function parseLine(line: string): unknown {
  try {
    return line.startsWith('{"type":') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** The change's code can write here too, so a line that is not a whole, valid record is passed over. */
export function readRecords(text: string): Records {
  const schema = recordSchema();
  const records: Records = { runners: new Map(), results: [], steps: new Map(), unfinished: [] };
  const open = new Map<string, { file: string; step?: string; count: number }>();
  for (const line of text.split('\n')) {
    const json = parseLine(line);
    const record = json === undefined ? undefined : schema.safeParse(json).data;
    if (!record) continue;
    if (record.type === 'runner') {
      records.runners.set(record.step, (records.runners.get(record.step) ?? new Set<string>()).add(record.runner));
    } else if (record.type === 'step') {
      const tolerated = record.tolerated || records.steps.get(`${record.parent}`)?.tolerated === true;
      records.steps.set(record.id, { ...record, tolerated });
    } else if (record.type === 'result') records.results.push(record);
    else {
      const key = `${record.step}\0${record.file}`;
      const count = Math.max(0, (open.get(key)?.count ?? 0) + (record.type === 'begin' ? 1 : -1));
      open.set(key, { file: record.file, step: record.step, count });
    }
  }
  records.unfinished = [...open.values()].filter(({ count }) => count > 0);
  return records;
}
