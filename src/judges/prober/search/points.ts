import { addedLines, type ChangedFile } from '../../../freeze/diff.ts';
import type { Instrumented } from '../instrument.ts';
import type { Trace } from '../protocol.ts';
import { type Branch, traceBranches } from './branches.ts';
import type { Sources } from './materials.ts';

/** The places in the code that a probe can be seen to pass: the branches of both sides, then the head's marks. */
export interface Points {
  /** To lay over each side. */
  files: Record<keyof Sources, Record<string, string>>;
  at(point: number): Branch;
  all(base: Trace, head: Trace): number[];
  /** Those on changed lines, in order. */
  changed(base: Trace, head: Trace): number[];
  /** The functions that hold changed lines. */
  changedNames: Set<string>;
}

/** Past this, parsing a file costs more than the search can spare. */
const MAX_TRACED_BYTES = 1_000_000;

function removedLines({ hunks }: ChangedFile): Set<number> {
  return new Set(hunks.flatMap(({ baseStart, removed }) => removed.map((_, n) => baseStart + n)));
}

/** `whole` names the files that count as changed throughout, as those that use a changed dependency do. */
export function tracePoints(
  changed: ChangedFile[],
  whole: Set<string>,
  sources: Sources,
  marked: Instrumented,
): Points {
  const table: Branch[] = [];
  const files: Points['files'] = { base: {}, head: { ...marked.files } };
  for (const file of changed) {
    const sides = [
      { side: 'head', path: file.path, lines: new Set(addedLines(file).keys()) },
      { side: 'base', path: file.basePath, lines: removedLines(file) },
    ] as const;
    for (const { side, path, lines } of sides) {
      const source = files[side][path] ?? sources[side].get(path);
      if (!source || source.length > MAX_TRACED_BYTES || (side === 'base' && lines.size === 0)) continue;
      const changedLines = whole.has(path) ? new Set(source.split('\n').map((_, n) => n + 1)) : lines;
      files[side][path] = traceBranches({ side, file: path, source, changed: changedLines }, table);
    }
  }
  const firstMark = table.length;
  for (const mark of marked.marks) table.push({ ...mark, side: 'head', distance: 'changed' });

  function all(base: Trace, head: Trace): number[] {
    const ids = head.reached.map((mark) => firstMark + mark);
    const branches = base.branches + head.branches;
    for (let n = 0; n < branches.length; n++) ids.push(branches.charCodeAt(n));
    // The change's code can forge what a worker says.
    return ids.filter((id) => table[id]);
  }

  return {
    files,
    at: (point) => table[point] as Branch,
    all,
    changed: (base, head) =>
      all(base, head)
        .filter((id) => table[id]?.distance === 'changed')
        .sort((a, b) => a - b),
    changedNames: new Set(table.filter(({ distance }) => distance !== 'far').map(({ within }) => within)),
  };
}
