import type { Node } from '@babel/types';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { visit } from 'unist-util-visit';
import { parseScript } from '../../../syntax/parse.ts';
import type { Value } from '../probe.ts';
import { type Reading, readCalls, type WrittenCall } from './calls.ts';
import { readValue } from './literals.ts';

const SCRIPT_LANGUAGE = /^([cm]?[jt]sx?|javascript|typescript|node)?$/i;
const ARROW = /^\s*(=>|->|→|returns:?)/i;

/** Reads `// => 3` after a statement or on the next line, and `// 3` on the same line. */
function statedAfter(statement: Node): Value | undefined {
  const [comment] = statement.trailingComments ?? [];
  const distance = Number(comment?.loc?.start.line) - Number(statement.loc?.end.line);
  if (!comment || distance > (ARROW.test(comment.value) ? 1 : 0)) return undefined;
  const source = `(${comment.value.replace(ARROW, '').trim().replace(/;$/, '')}\n)`;
  const [parsed] = parseScript('result.js', source)?.program.body ?? [];
  return parsed?.type === 'ExpressionStatement' ? readValue(parsed.expression, source) : undefined;
}

/** The calls in a Markdown page's examples. A block that does not parse as a whole is read line by line. */
export function readExamples(markdown: string): WrittenCall[] {
  const reading: Reading = { followData: true, statedAfter, scope: new Map() };
  const calls: WrittenCall[] = [];
  visit(fromMarkdown(markdown), 'code', ({ lang, value }) => {
    if (!SCRIPT_LANGUAGE.test(lang ?? '')) return;
    const whole = parseScript('example.tsx', value);
    for (const source of whole ? [value] : value.split('\n').slice(0, 100)) {
      const tree = whole ?? parseScript('example.tsx', source);
      // A line on its own has lost the set-up that its stated result depends on.
      if (tree)
        calls.push(...readCalls(tree.program, source, whole ? reading : { ...reading, statedAfter: undefined }));
    }
  });
  return calls;
}
