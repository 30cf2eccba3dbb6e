import { posix } from 'node:path';
import * as z from 'zod';
import type { Context } from '../../context.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { MAX_TEXT_BYTES } from '../../freeze/repository.ts';
import { memo } from '../../memo.ts';
import { loadTexts, maskedLines, numbered, showPath } from './diff-text.ts';
import type { Tool } from './engine.ts';
import { probeTool } from './probe-tool.ts';
import { clip, defineTool, firstLines } from './tool.ts';

const MAX_LINE_CHARS = 2000;
const MAX_MATCH_CHARS = 300;
const MAX_MATCHES = 100;

const side = z.enum(['base', 'head']).describe('base is before the change, head is after it');

/** Forgives `./src/` and `/src`. The root is the empty path. */
function fromRoot(path: string): string {
  return posix.join('/', path, '.').slice(1);
}

function readFileTool(frozen: Frozen): Tool {
  const input = z.object({
    side,
    path: z.string().describe("From the repository's root"),
    startLine: z.number().int().nullable().describe('Null for the first line'),
    endLine: z.number().int().nullable().describe('Null for the last line'),
  });
  const description = 'Reads a committed file. Each line is its number, then "|", then the code.';
  return defineTool('read_file', description, input, async ({ side, path, startLine, endLine }) => {
    const text = await frozen.repo.read(frozen[side], fromRoot(path));
    if (text === undefined) {
      return `The ${side} has no regular file of at most ${MAX_TEXT_BYTES / 2 ** 20} MB at that path. Try list_files.`;
    }
    if (text.includes('\0')) return 'That file is binary.';
    const lines = await maskedLines(text);
    const first = Math.max(1, startLine ?? 1);
    const wanted = lines.slice(first - 1, Math.max(0, endLine ?? lines.length));
    if (wanted.length === 0) return `No line is in that range. The file has ${lines.length} lines.`;
    return firstLines(
      wanted.map((code, n) => numbered(first + n, ' ', clip(code, MAX_LINE_CHARS))),
      (shown) => `the file has ${lines.length} lines; go on with startLine ${first + shown}`,
    );
  });
}

function searchTool(frozen: Frozen): Tool {
  const input = z.object({ side, text: z.string().describe('Literal text within one line; letter case matters') });
  const description = 'Finds the lines of committed files that hold a text, as path:line:code. Not a regex.';
  return defineTool('search', description, input, async ({ side, text }) => {
    if (!text.trim() || /[\n\0]/.test(text)) return 'Give some text of a single line.';
    const matches = await frozen.repo.search(frozen[side], [text]);
    const first = matches.slice(0, MAX_MATCHES);
    const texts = await loadTexts(frozen, frozen[side], [...new Set(first.map(({ path }) => path))]);
    const linesOf = memo((path: string) => maskedLines(texts.get(path) ?? ''));
    const lines: string[] = [];
    for (const { path, line } of first) {
      const code = texts.has(path) ? ((await linesOf(path))[line - 1] ?? '') : undefined;
      // A hit inside a masked value stays hidden, or searches could spell the value out.
      if (code?.includes(text) === false) continue;
      const from = Math.max(0, (code ?? '').indexOf(text) - MAX_MATCH_CHARS / 2);
      const shown = clip(code?.slice(from) ?? '[the file is too large to show]', MAX_MATCH_CHARS);
      lines.push(`${showPath(path)}:${line}:${from > 0 ? '[start cut] ' : ''}${shown}\n`);
    }
    const total = lines.length + matches.length - first.length;
    return firstLines(lines, (shown) => `${shown} of ${total} matches; search for a longer text`, total) || 'No match.';
  });
}

function listFilesTool(frozen: Frozen): Tool {
  const input = z.object({ side, folder: z.string().nullable().describe("Null for the repository's root") });
  const description = 'Lists the committed files in a folder, and its subfolders with their numbers of files.';
  return defineTool('list_files', description, input, async ({ side, folder }) => {
    const root = fromRoot(folder ?? '');
    const prefix = root && `${root}/`;
    const counts = new Map<string, number>();
    for (const path of (await frozen.repo.list(frozen[side])).keys()) {
      if (!path.startsWith(prefix)) continue;
      const slash = path.indexOf('/', prefix.length);
      const entry = slash < 0 ? path : path.slice(0, slash + 1);
      counts.set(entry, (counts.get(entry) ?? 0) + 1);
    }
    const lines = [...counts].map(([path, count]) => `${showPath(path)}${path.endsWith('/') ? ` (${count})` : ''}\n`);
    return firstLines(lines, (shown) => `${shown} of ${lines.length} entries`) || `The ${side} has no such folder.`;
  });
}

/** What a judge may call. Reading goes to git's objects, never to a disk; probes need the sandbox. */
export function judgeTools(context: Context): Tool[] {
  const { frozen, workspace } = context;
  const reading = [readFileTool(frozen), searchTool(frozen), listFilesTool(frozen)];
  return workspace.isolated ? [...reading, probeTool(context)] : reading;
}
