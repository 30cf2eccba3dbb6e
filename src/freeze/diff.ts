import { git } from './git.ts';
import { decodePath } from './repository.ts';

/** Lines replaced by other lines, without context or line endings. Starts count from 1. */
export interface Hunk {
  /** Where nothing was removed: the line of the base before which lines were added. Likewise `headStart`. */
  baseStart: number;
  headStart: number;
  removed: string[];
  added: string[];
}

export interface ChangedFile {
  /** On the head; for a deleted file, on the base. */
  path: string;
  /** Differs from `path` only for a renamed file. */
  basePath: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: 'text' | 'binary' | 'symlink' | 'submodule';
  hunks: Hunk[];
}

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const KINDS: Record<string, ChangedFile['kind']> = { '120000': 'symlink', '160000': 'submodule' };
const RAW_ENTRY = /:(\d+) (\d+) \w+ \w+ (?:R\d*\0([^\0]*)|([A-Z]))\0([^\0]*)\0/g;
const HUNK_HEADER = /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?/;

function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of patch.split('\n')) {
    const header = HUNK_HEADER.exec(line);
    if (header) {
      // Git numbers an empty side by the line before it.
      const [, base, noneRemoved, head, noneAdded] = header;
      const [baseStart, headStart] = [Number(base) + (noneRemoved ? 1 : 0), Number(head) + (noneAdded ? 1 : 0)];
      hunks.push({ baseStart, headStart, removed: [], added: [] });
    } else if (line[0] === '+' || line[0] === '-') {
      hunks.at(-1)?.[line[0] === '+' ? 'added' : 'removed'].push(line.slice(1).replace(/\r$/, ''));
    }
  }
  return hunks;
}

/**
 * Names come from git's raw listing, where no quoting garbles them, and lines from the patch in the same order.
 * `dir` must have no work tree, or its .gitattributes could hide a file's lines by calling it binary.
 */
export async function readDiff(dir: string, base: string, head: string): Promise<ChangedFile[]> {
  const flags = ['-r', '-z', '--raw', '--patch', '-U0', '-M', '-l5000', '--ignore-submodules=none'];
  const output = await git(dir, ['diff-tree', ...flags, base, head]);
  const split = output.indexOf('\0\0') + 1;
  const patches = output.toString('utf8', split + 1).split(/(?:^|\n)diff --git /);
  let next = 1;
  return [...output.toString('latin1', 0, split).matchAll(RAW_ENTRY)].map(
    ([, baseMode = '', headMode = '', renamedFrom, letter = 'R', path = '']) => {
      // A file that became a symlink, or the reverse, is printed as a deletion and an addition.
      const own = patches.slice(next, next + (letter === 'T' ? 2 : 1));
      next += own.length;
      const binary = own.some((patch) => patch.includes('\nBinary files '));
      return {
        path: decodePath(path),
        basePath: decodePath(renamedFrom ?? path),
        status: STATUSES[letter] ?? 'modified',
        kind: KINDS[letter === 'D' ? baseMode : headMode] ?? (binary ? 'binary' : 'text'),
        hunks: own.flatMap(parseHunks),
      };
    },
  );
}

/** The lines that the change added to a file, by their number on the head. */
export function addedLines(file: ChangedFile): Map<number, string> {
  return new Map(file.hunks.flatMap(({ headStart, added }) => added.map((text, n) => [headStart + n, text] as const)));
}

export function countLines(file: ChangedFile, side: 'added' | 'removed'): number {
  return file.hunks.reduce((sum, hunk) => sum + hunk[side].length, 0);
}
