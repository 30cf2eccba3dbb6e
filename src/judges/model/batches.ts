import type { Frozen } from '../../freeze/freeze.ts';

/** Related files that one conversation reads. */
export interface Batch {
  paths: string[];
  /** Their diff with context, each line of the head numbered. Not yet masked. */
  diff: string;
}

export interface Reading {
  /** Riskiest first. */
  batches: Batch[];
  /** Left out on purpose: lock files, binary files, and generated files whose source is in the diff. */
  skipped: { path: string; because: string }[];
  /** Files that fit in no batch, whole or in part. */
  unread: string[];
}

/** Splits the change so that no batch's diff is longer than `maxChars`. The same change gives the same batches. */
export async function planReading({ files }: Frozen, _maxChars: number): Promise<Reading> {
  return { batches: [], skipped: [], unread: files.map(({ path }) => path) };
}
