import { oneLine, visible } from './plain-text.ts';

/** A span that the text itself put in backticks or quotation marks, or a word. */
const TOKEN = /(?<!\S)([("']?)(`[^`]+`|"[^"]+")([.,;:!?)"']{0,3})(?!\S)|\S+/g;
const PUNCTUATED = /^([("']{0,2})([\p{L}\p{M}'’-]+|[\d.,%]+|[·—])[.,;:!?)"']{0,3}$/u;
/** Plain to look at, yet GitHub links them or starts a list with them. */
const ACTIVE = /[\da-f]{7}|www\.|^-/i;
const OUR_WORDS = /^(PASS_WITH_ISSUES|NEEDS_WORK)$/;

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Foreign text as a code span, in which GitHub makes no link, mention or reference. */
export function code(text: string): string {
  const line = oneLine(text).trim() || ' ';
  const ticks = '`'.repeat(longestBacktickRun(line) + 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return ticks + padding + line + padding + ticks;
}

/** Foreign text as a code block that it cannot close. It must start at the left margin. */
export function fenced(text: string, language: 'text' | 'suggestion' = 'text'): string {
  const body = visible(text);
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(body) + 1));
  // A suggestion of one empty line would leave that line, where one of none deletes.
  const lines = body === '' && language === 'suggestion' ? [] : [body];
  return [fence + language, ...lines, fence].join('\n');
}

function isPlain(word: string): boolean {
  return (PUNCTUATED.test(word) && !ACTIVE.test(word)) || OUR_WORDS.test(word);
}

/** The word as a code span, with the punctuation of its sentence left outside. */
function codeWord(word: string): string {
  const closes = word.length > 1 && /[.,;:]$/.test(word);
  return closes ? code(word.slice(0, -1)) + word.slice(-1) : code(word);
}

/** A name in quotation marks reads better as one code span than as several. */
function quotation(quoted: string): string {
  const inner = quoted.slice(1, -1);
  if (quoted.startsWith('`')) return code(inner);
  return inner.split(' ').every(isPlain) ? quoted : `"${code(inner)}"`;
}

/**
 * A foreign sentence on one line. Plain words stay prose and all else becomes a code span. Backslashes would not do:
 * GitHub looks for mentions and references after it has removed them.
 */
export function prose(text: string): string {
  const words = [...oneLine(text).matchAll(TOKEN)].map(([word, opening, quoted, closing]) => {
    if (quoted !== undefined) return opening + quotation(quoted) + closing;
    return isPlain(word) ? word : codeWord(word);
  });
  // A leading "1." would start a list.
  return words.join(' ').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** `title` is our own text. */
export function folded(title: string, blocks: string[]): string {
  return [`<details><summary>${title}</summary>`, ...blocks, '</details>'].join('\n\n');
}
