import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { KIT, RECORDS_FILE, type RunRecord, type Selection, shorten } from '../records.ts';
import type { TestResult } from '../results.ts';

// Taken now, because tests replace `fs` functions and `process.env`.
const { openSync, writeSync, readFileSync } = fs;
const { stringify } = JSON;
const { PAIR_VERIFY_OUT: out = '', PAIR_VERIFY_ROOT: root = '', PAIR_VERIFY_ONLY: onlyList } = process.env;
export const step = process.env.PAIR_VERIFY_STEP;
export const kit = path.join(out, KIT);
/** Only some test files are wanted. */
export const narrowed = Boolean(onlyList);

let descriptor: number | undefined;
let selected: ReturnType<typeof selection> | undefined;

/** Written at once, so that a crash or a timeout keeps what came before it. */
export function record(...records: RunRecord[]): void {
  descriptor ??= openSync(path.join(out, RECORDS_FILE), 'a');
  writeSync(descriptor, records.map((entry) => `${stringify({ ...entry, step })}\n`).join(''));
}

export function fromRoot(file: string | undefined): string {
  if (!file) return '';
  return path.relative(root, file.startsWith('file:') ? fileURLToPath(file) : file);
}

/** The files that the selection lists, and whether they are the wanted ones or the others. */
export function selection(): { files: Set<string>; areWanted: boolean } {
  if (selected) return selected;
  const { only, except = [] }: Selection = JSON.parse(readFileSync(`${onlyList}`, 'utf8'));
  selected = { files: new Set((only ?? except).map((file) => path.join(root, file))), areWanted: Boolean(only) };
  return selected;
}

export function isWanted(file: string): boolean {
  return !narrowed || selection().files.has(path.resolve(file)) === selection().areWanted;
}

export function describeError(error: unknown): string {
  if (typeof error === 'string') return error;
  const { message, stack } = (error ?? {}) as Partial<Error>;
  if (typeof stack !== 'string') return typeof message === 'string' ? message : inspect(error);
  return typeof message !== 'string' || stack.includes(message) ? stack : `${message}\n${stack}`;
}

export function recordTest(
  file: string | undefined,
  titles: string[],
  status: TestResult['status'],
  { message, line }: Pick<TestResult, 'message' | 'line'> = {},
): void {
  const name = titles.filter(Boolean).join(' > ');
  const why = status === 'failed' && message ? shorten(message) : undefined;
  record({ type: 'result', kind: 'test', file: fromRoot(file), name, status, message: why, line });
}

export function recordFileFailure(file: string | undefined, message: string): void {
  record({ type: 'result', kind: 'file', file: fromRoot(file), name: '', status: 'failed', message: shorten(message) });
}

export function recordProgress(type: 'begin' | 'end', file: string): void {
  record({ type, file: fromRoot(file) });
}
