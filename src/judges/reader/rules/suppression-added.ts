import type { Comment } from '@babel/types';
import { placeOf, type Rule } from '../rule.ts';

const TYPES = /^@ts-(ignore|expect-error|nocheck)\b/;
const LINT = /^((es|ox)lint-disable|tslint:disable|deno-lint-ignore)(-next-line|-line|-file)?(?![\w-])/;
const COVERAGE = /^(istanbul|c8|v8) ignore (next|start|file|if|else)( \d+)?|^node:coverage (disable|ignore next)/;
/** Lint rules that guard against faults. Naming any other, such as `no-console`, is a matter of style. */
const GUARDS =
  /secur|unsanitized|danger|eval\b|new-func|promise|await|hooks|ban-ts|no-empty\b(?!-)|unreachable|fallthrough|focused|regexp?\//;
/** These silence a whole file, so that no reason makes them ordinary. */
const WHOLE_FILE = /^@ts-nocheck/;

function wordsOf({ value }: Comment): string {
  return value
    .replace(/^[\s*/]+/, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function directiveIn(text: string): string | undefined {
  return (TYPES.exec(text) ?? LINT.exec(text) ?? COVERAGE.exec(text))?.[0];
}

function isOrdinary(text: string, directive: string): boolean {
  const rest = text.slice(directive.length).replace('@preserve', '');
  const saysMore = /[a-z]/i.test(rest);
  if (!LINT.test(text)) return saysMore;
  // What follows a linter's directive is its list of rules, up to a double dash.
  return /-- ?\w/.test(rest) || (saysMore && !GUARDS.test(rest));
}

export const suppressionAdded: Rule = {
  id: 'suppression-added',
  remedy: 'Fix what the tool reports, or give the reason in the comment.',
  find(script) {
    const comments = script.ast.comments ?? [];
    const lines = script.source.split('\n');
    return comments.flatMap((comment, index) => {
      const text = wordsOf(comment);
      const directive = directiveIn(text);
      if (!directive) return [];
      const place = placeOf(script, comment);
      const above = comments[index - 1];
      const explainedAbove =
        above?.type === 'CommentLine' && above.loc?.end.line === place.line - 1 && !directiveIn(wordsOf(above));
      const wholeFile = WHOLE_FILE.test(text);
      if (!wholeFile && (explainedAbove || isOrdinary(text, directive))) return [];
      const shown = text.slice(0, 200);
      const silenced = lines[directive.endsWith('disable-line') ? place.line - 1 : place.endLine] ?? '';
      const effect = wholeFile ? 'turns off type checks for the whole file' : 'silences a check and gives no reason';
      return {
        ...place,
        key: `${shown} ${silenced.slice(0, 200).replace(/\s/g, '')}`,
        fingerprint: shown.replace(/-next-line|-line/, '').replace('expect-error', 'ignore'),
        message: `The new "${shown}" in ${script.path} ${effect}.`,
      };
    });
  },
};
