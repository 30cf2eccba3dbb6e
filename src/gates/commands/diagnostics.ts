import type { ChangedFile } from '../../freeze/diff.ts';

/** One complaint of a compiler, linter or formatter. */
export interface Diagnostic {
  path: string;
  line?: number;
  message: string;
}

const MAX_LINE_LENGTH = 2000;
/** `a.ts(3,1)`, `a.ts:3:1` or a bare `a.ts`. */
const LOCATED = /^(.+?\.\w+)(?:\((\d+),\d+\)|:(\d+)(?::\d+)?)?(?::(.*))?$/;
/** Under a file's heading, as ESLint and stylelint print: `  3:1  error  message`. */
const UNDER_HEADING = /^\s+(?:\S\s+)?(\d+):\d+\s+(.+)/;
const WARNING = /^\W{0,4}(warning|note|info|help)\b|^\s*⚠/i;
const NO_DIAGNOSTIC = /^\s*(>|\$|at |npm (err|warn))/i;

/** Finds a repository's file from the end of a path, since tools in a workspace print paths from their own folder. */
export function fileFinder(paths: Iterable<string>): (printed: string) => string | undefined {
  const byName = Object.create(null) as Record<string, string[]>;
  for (const path of paths) {
    const name = path.slice(path.lastIndexOf('/') + 1);
    byName[name] ??= [];
    byName[name].push(path);
  }
  return (printed) => {
    const tail = printed.replace(/^.*?\/box\/repo\/|^(\.\.?\/)+/, '');
    const matches =
      byName[tail.slice(tail.lastIndexOf('/') + 1)]?.filter((path) => `/${path}`.endsWith(`/${tail}`)) ?? [];
    // An ambiguous path is kept as printed: it still compares between the two sides.
    return matches.length > 1 ? tail : matches[0];
  };
}

function locate(line: string, find: (printed: string) => string | undefined): Diagnostic | undefined {
  const words = line.trim().split(/\s+/);
  for (const [index, word] of words.entries()) {
    const [, printed, inBrackets, afterColon, rest] = LOCATED.exec(word.replace(/^(╭─|,-)?\[|\]$/g, '')) ?? [];
    const path = printed && find(printed);
    if (!path) continue;
    const message = words
      .toSpliced(index, 1, ...(rest ? [rest] : []))
      .join(' ')
      .replace(/^- | ?[━─]+$/g, '');
    return { path, line: Number(inBrackets ?? afterColon) || undefined, message };
  }
  return undefined;
}

/** Any line that names one of the repository's files is a diagnostic, whatever tool printed it. Warnings are not. */
export function parseDiagnostics(output: string, find: (printed: string) => string | undefined): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  let heading: Diagnostic | undefined;
  let previous = '';
  for (const full of output.split(/\r?\n/)) {
    const text = full.slice(0, MAX_LINE_LENGTH);
    const listed = heading && UNDER_HEADING.exec(text);
    const found = listed || NO_DIAGNOSTIC.test(text) ? undefined : locate(text, find);
    if (listed && heading) {
      if (diagnostics.at(-1) === heading) diagnostics.pop();
      const message = `${listed[2]}`.trim().replace(/\s+/g, ' ');
      if (!WARNING.test(message) && !WARNING.test(text))
        diagnostics.push({ path: heading.path, line: Number(listed[1]), message });
    } else if (found) {
      heading = found;
      // Rust's and oxlint's message stands on the line before its place.
      if (found.line && /^(-->)?$/.test(found.message)) found.message = previous.trim();
      if (!WARNING.test(found.message)) diagnostics.push(found);
    }
    previous = text;
  }
  return diagnostics;
}

/** Where a line of the head was on the base. NaN for a line that the change wrote. */
function lineOnBase(file: ChangedFile | undefined, line: number): number {
  const hunk = file?.hunks.findLast(({ headStart }) => headStart <= line);
  if (!hunk) return line;
  const beyond = line - hunk.headStart - hunk.added.length;
  return beyond < 0 ? Number.NaN : hunk.baseStart + hunk.removed.length + beyond;
}

type Key = (diagnostic: Diagnostic) => string | undefined;

/** Takes out the pairs that share a key. */
function cancel([base, head]: [Diagnostic[], Diagnostic[]], baseKey: Key, headKey: Key): [Diagnostic[], Diagnostic[]] {
  const waiting = new Map<string | undefined, Diagnostic[]>();
  for (const diagnostic of base) {
    const key = baseKey(diagnostic);
    if (!waiting.get(key)?.push(diagnostic)) waiting.set(key, [diagnostic]);
  }
  const unmatched = head.filter((diagnostic) => {
    const key = headKey(diagnostic);
    return key === undefined || !waiting.get(key)?.pop();
  });
  return [[...waiting.values()].flat(), unmatched];
}

/** The head's diagnostics that the base does not have, though lines moved, files were renamed or wording followed a type. */
export function newDiagnostics(base: Diagnostic[], head: Diagnostic[], files: ChangedFile[]): Diagnostic[] {
  const changed = new Map(files.map((file) => [file.path, file]));
  const touchedOnBase = new Set(files.map((file) => file.basePath));
  const oldPath = ({ path }: Diagnostic): string => changed.get(path)?.basePath ?? path;
  const oldPlace = (d: Diagnostic): string => `${oldPath(d)}:${d.line && lineOnBase(changed.get(d.path), d.line)}`;
  const place = (d: Diagnostic): string => `${d.path}:${d.line}`;
  const gist = ({ message }: Diagnostic): string => message.replace(/\d+(\.\d+)? ?m?s\b|(?<![A-Z\d])\d+/g, '#');
  const shape = (d: Diagnostic): string => gist(d).replace(/'.*'|".*"|`.*`/, '…');

  let rest = cancel(
    [base, head],
    (d) => place(d) + gist(d),
    (d) => oldPlace(d) + gist(d),
  );
  rest = cancel(
    rest,
    (d) => d.path + gist(d),
    (d) => oldPath(d) + gist(d),
  );
  rest = cancel(
    rest,
    (d) => place(d) + shape(d),
    (d) => oldPlace(d) + shape(d),
  );
  // Code that moved from one changed file to another takes its diagnostics along.
  rest = cancel(
    rest,
    (d) => (d.line && touchedOnBase.has(d.path) ? gist(d) : undefined),
    (d) => (changed.has(d.path) ? gist(d) : undefined),
  );
  return rest[1];
}
