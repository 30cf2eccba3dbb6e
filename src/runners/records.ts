import type { TestResult } from './results.ts';

/** The file in `$PAIR_VERIFY_OUT` to which every process of a run appends one JSON record a line. */
export const RECORDS_FILE = 'records.jsonl';
/** The folder in `$PAIR_VERIFY_OUT` for what the run needs and we never read back. */
export const KIT = 'kit';
export const MAX_MESSAGE = 8000;

/** Which test files a run needs: `only` these, or else all `except` those. */
export interface Selection {
  only?: string[];
  except?: string[];
}

export interface Step {
  id: string;
  /** The step whose package manager started this one. */
  parent?: string;
  command: string;
  /** From the repository's root. */
  dir: string;
  /** The script goes on as if it had passed, as in `rm x || true`. */
  tolerated: boolean;
}

export type RunRecord =
  | { type: 'runner'; runner: string }
  | ({ type: 'result' } & TestResult)
  /** A file that begins and never ends has crashed or hung. */
  | { type: 'begin' | 'end'; file: string }
  | ({ type: 'step'; exitCode?: number } & Step);

/** Keeps the start, which says what failed, and the end, where tools sum up. */
export function shorten(text: string, limit = MAX_MESSAGE): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2) - 2;
  return `${text.slice(0, half)}\n…\n${text.slice(-half)}`;
}
