import type { ChangedFile, Hunk } from '../../freeze/diff.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { maskSecrets } from '../../secrets/secrets.ts';

const CONTEXT_LINES = 12;
const GAP = '...\n';

export function numbered(line: number | '', sign: '+' | '-' | ' ', code: string): string {
  return `${String(line).padStart(4)} ${sign}|${code}\n`;
}

/** The most that is loaded of a commit at once. Files past it are left out of the result. */
const MAX_LOADED_BYTES = 128 * 2 ** 20;

export async function loadTexts({ repo }: Frozen, commit: string, paths: string[]): Promise<Map<string, string>> {
  const entries = await repo.list(commit);
  let bytes = 0;
  const affordable = paths.filter((path) => {
    const size = entries.get(path)?.size ?? 0;
    if (bytes + size > MAX_LOADED_BYTES) return false;
    bytes += size;
    return true;
  });
  return repo.readAll(commit, affordable);
}

/** A whole file is masked before it is cut, because a part of a private key cannot be recognised. */
export async function maskedLines(text: string): Promise<string[]> {
  const lines = (await maskSecrets(text)).split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** A path on one line, so that a file's name cannot pose as a part of the diff. */
export function showPath(path: string): string {
  return /[\p{Cc}\u2028\u2029]/u.test(path) ? JSON.stringify(path) : path;
}

export function heading({ path, basePath, status, kind, hunks }: ChangedFile): string {
  const notes = [
    status === 'renamed' ? `renamed from ${showPath(basePath)}` : status,
    kind === 'text' ? '' : kind,
    hunks.length === 0 ? 'no line changed' : '',
  ];
  return `=== ${showPath(path)} (${notes.filter(Boolean).join(', ')})\n`;
}

/** A file's masked lines. A side is missing where it is no regular file, or too large to load. */
export interface Sides {
  base?: string[];
  head?: string[];
}

function changedLines({ baseStart, headStart, removed, added }: Hunk, { base, head }: Sides): string {
  const before = removed.map((code, n) => numbered('', '-', base?.[baseStart + n - 1] ?? code));
  const after = added.map((code, n) => numbered(headStart + n, '+', head?.[headStart + n - 1] ?? code));
  return before.join('') + after.join('');
}

/**
 * One text for each hunk, with no line shown twice. Where a hunk is longer than `maxChars` with its context, as next
 * to a minified line, it stands alone.
 */
export function hunkTexts({ hunks }: ChangedFile, sides: Sides, maxChars: number): string[] {
  const head = sides.head ?? [];
  const unchanged = (from: number, to: number): string =>
    head
      .slice(from - 1, to - 1)
      .map((code, n) => numbered(from + n, ' ', code))
      .join('');
  let nextLine = 1;
  return hunks.map((hunk, n) => {
    const end = hunk.headStart + hunk.added.length;
    const from = Math.max(nextLine, hunk.headStart - CONTEXT_LINES);
    const to = Math.min(end + CONTEXT_LINES, hunks[n + 1]?.headStart ?? Number.POSITIVE_INFINITY);
    const changed = changedLines(hunk, sides);
    const whole = (from > nextLine ? GAP : '') + unchanged(from, hunk.headStart) + changed + unchanged(end, to);
    const fits = whole.length <= maxChars;
    nextLine = fits ? to : end;
    return fits ? whole : GAP + changed;
  });
}
