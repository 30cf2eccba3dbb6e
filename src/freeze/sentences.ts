import type { OwnStatement } from './own-statements.ts';

/** One sentence of an author's own statement. */
export interface Sentence {
  /** As written, but without quotations. A single quoted word is a name, and is put in backticks. */
  text: string;
  /** In lower case, with `§` for each piece of inline code, so that a word in code is never a keyword. */
  prose: string;
  statement: OwnStatement;
}

const CODE_OR_QUOTATION =
  /`[^`]*`|"[^"]*(?:"|$)|“[^“”]*”|‘[^‘’]*’|«[^«»]*»|(?<![\w`)])'(?:[^']|(?<=\w)'(?=\w))*'(?!\w)/g;
/** After a full stop, and before a line that opens as a commit's subject or footer does. */
const SENTENCE_END = /(?<=[.?!])\s+|\n(?=\w+(?:\([^()\n]*\))?!?: |breaking[ -]change)/i;
/** What a template asks or tells its reader. */
const BOILERPLATE =
  /\?\W{0,3}$|^\W{0,3}(if|please|describe|list any|explain|check|tick|select|note any|e\.g)\b|\bif (any|applicable)\b/;

export function withoutQuotations(text: string): string {
  return text.replace(CODE_OR_QUOTATION, (span) => {
    if (span.startsWith('`')) return span;
    return /^.[\w$./-]+\W$/.test(span) ? `\`${span.slice(1, -1)}\`` : '…';
  });
}

export function sentencesOf(statement: OwnStatement): Sentence[] {
  return withoutQuotations(statement.text)
    .split(SENTENCE_END)
    .map((sentence) => {
      const text = sentence.replace(/\s+/g, ' ').trim();
      const prose = text.replace(/`[^`]*`/g, '§').replaceAll('’', "'");
      return { text, prose: prose.toLowerCase(), statement };
    });
}

export function isBoilerplate({ prose }: Sentence): boolean {
  return BOILERPLATE.test(prose);
}
