import { isUtf8 } from 'node:buffer';
import { memo } from '../memo.ts';
import { git, tryGit } from './git.ts';

export interface TreeEntry {
  /** Git's mode: 100644, 100755, 120000 for a symlink or 160000 for a submodule. */
  mode: string;
  oid: string;
  size: number;
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

/** Reads git objects, never the working tree. */
export interface Repository {
  dir: string;
  /** Every file of a commit, by path. */
  list(commit: string): Promise<Map<string, TreeEntry>>;
  /** A file's text without its BOM. Undefined for what is missing, no regular file, or past `MAX_TEXT_BYTES`. */
  read(commit: string, path: string): Promise<string | undefined>;
  /** The same for many files in one call. */
  readAll(commit: string, paths: Iterable<string>): Promise<Map<string, string>>;
  /** Lines of text files that hold any of the literal strings. */
  search(commit: string, strings: string[], options?: { wholeWords?: boolean }): Promise<Match[]>;
}

export const MAX_TEXT_BYTES = 16 * 2 ** 20;

/** A path from git, read as latin1. One that is not UTF-8 keeps its high bytes as `\xNN`, so that it stays unique. */
export function decodePath(latin1: string): string {
  if (!/[\x80-\xff]/.test(latin1)) return latin1;
  const bytes = Buffer.from(latin1, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : latin1.replace(/[\x80-\xff]/g, (c) => `\\x${c.charCodeAt(0).toString(16)}`);
}

async function listTree(dir: string, commit: string): Promise<Map<string, TreeEntry>> {
  const listing = (await git(dir, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit])).toString('latin1');
  const entries = new Map<string, TreeEntry>();
  for (const [, mode = '', oid = '', size, path = ''] of listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)) {
    entries.set(decodePath(path), { mode, oid, size: Number(size) || 0 });
  }
  return entries;
}

async function readBlobs(dir: string, files: [string, TreeEntry][]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (files.length === 0) return texts;
  const batch = await git(dir, ['cat-file', '--batch'], { input: files.map(([, { oid }]) => `${oid}\n`).join('') });
  const decoder = new TextDecoder();
  let offset = 0;
  for (const [path, { size }] of files) {
    const start = batch.indexOf('\n', offset) + 1;
    texts.set(path, decoder.decode(batch.subarray(start, start + size)));
    offset = start + size + 1;
  }
  return texts;
}

export function openRepository(dir: string): Repository {
  const list = memo((commit: string) => listTree(dir, commit));

  async function readAll(commit: string, paths: Iterable<string>): Promise<Map<string, string>> {
    const entries = await list(commit);
    const files = [...new Set(paths)].flatMap((path): [string, TreeEntry][] => {
      const entry = entries.get(path);
      return entry?.mode.startsWith('100') && entry.size <= MAX_TEXT_BYTES ? [[path, entry]] : [];
    });
    return readBlobs(dir, files);
  }

  return {
    dir,
    list,
    readAll,
    read: async (commit, path) => (await readAll(commit, [path])).get(path),
    async search(commit, strings, { wholeWords = false } = {}) {
      if (strings.length === 0) return [];
      const flags = ['-I', '-n', '-z', '-F', '--full-name', '--no-color', '--no-column', ...(wholeWords ? ['-w'] : [])];
      const { stdout } = await tryGit(dir, ['grep', ...flags, '-f', '-', commit], { input: strings.join('\n') });
      return [...stdout.toString().matchAll(/\w+:([^\0]*)\0(\d+)\0([^\n]*)\n/g)].map(
        ([, path = '', line, text = '']) => ({
          path,
          line: Number(line),
          text,
        }),
      );
    },
  };
}
