import type { Frozen } from '../../freeze/freeze.ts';
import { maskSecrets } from '../../secrets/secrets.ts';
import type { Allegation } from './answers.ts';
import { contractText } from './briefing.ts';

/** Models miscount lines. */
const SLACK_LINES = 15;
const MIN_QUOTE_LENGTH = 4;
const MIN_CLAUSE_LENGTH = 8;

export function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

/** The line nearest to `near`, within `slack`, at which `quote` starts. White space does not count. */
export function findQuote(text: string, quote: string, near: number, slack = SLACK_LINES): number | undefined {
  const wanted = squeezed(quote);
  if (wanted.length < MIN_QUOTE_LENGTH) return undefined;
  const lines = text.split('\n').map(squeezed);
  const whole = lines.join('');
  let best: number | undefined;
  let [line, end] = [0, 0];
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, end)) {
    while (end <= at) end += lines[line++]?.length ?? 0;
    if (Math.abs(line - near) <= slack && Math.abs(line - near) < Math.abs((best ?? Infinity) - near)) best = line;
  }
  return best;
}

/** The allegation at the line where its quote really is. Undefined if it is not there. */
export async function locate(
  { repo, files, ...commits }: Frozen,
  allegation: Allegation,
  slack?: number,
): Promise<Allegation | undefined> {
  const { side, quote } = allegation;
  const path = allegation.path.replace(/^\.\//, '');
  const onSide = side === 'base' ? (files.find((file) => file.path === path)?.basePath ?? path) : path;
  const text = await repo.read(commits[side], onSide);
  const line = text === undefined ? undefined : findQuote(await maskSecrets(text), quote, allegation.line, slack);
  return line === undefined ? undefined : { ...allegation, path, line };
}

/** Findings stand on lines of the head. One about removed code stands where that code was. */
export function lineOnHead({ files }: Frozen, { path, side, line }: Allegation): number | undefined {
  const file = files.find((one) => one.path === path);
  if (side === 'head' || !file) return line;
  if (file.status === 'deleted') return undefined;
  const hunk = file.hunks.findLast(({ baseStart }) => baseStart <= line);
  if (!hunk) return line;
  const beyond = line - hunk.baseStart - hunk.removed.length;
  return Math.max(1, beyond < 0 ? hunk.headStart : hunk.headStart + hunk.added.length + beyond);
}

/** Letter case, punctuation and Markdown do not count. */
export function quotesContract({ contract }: Frozen, clause: string | null): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
  const wanted = letters(clause ?? '');
  return wanted.length >= MIN_CLAUSE_LENGTH && letters(contractText(contract)).includes(wanted);
}
