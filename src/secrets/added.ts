import type { ChangedFile } from '../freeze/diff.ts';
import { findSecrets } from './secrets.ts';

export interface AddedSecret {
  path: string;
  line: number;
  kind: string;
  value: string;
}

const known = new WeakMap<ChangedFile[], Promise<AddedSecret[]>>();

/** All added lines are scanned as one text, since each scan has a fixed cost. */
async function scanAdded(files: ChangedFile[]): Promise<AddedSecret[]> {
  const lines = files.flatMap(({ path, hunks }) =>
    hunks.flatMap(({ headStart, added }) => added.map((text, n) => ({ path, line: headStart + n, text }))),
  );
  if (lines.length === 0) return [];
  const whole = lines.map(({ text }) => text).join('\n');
  let [index, end] = [-1, 0];
  return (await findSecrets(whole)).map(({ kind, start, end: stop }) => {
    while (end <= start) end += (lines[++index]?.text.length ?? 0) + 1;
    const { path = '', line = 1 } = lines[index] ?? {};
    return { path, line, kind, value: whole.slice(start, stop) };
  });
}

/** The secrets on a change's added lines. The gate and the masking of the report share one scan. */
export function addedSecrets(files: ChangedFile[]): Promise<AddedSecret[]> {
  if (!known.has(files)) known.set(files, scanAdded(files));
  return known.get(files) as Promise<AddedSecret[]>;
}
