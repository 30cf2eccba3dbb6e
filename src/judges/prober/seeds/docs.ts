import type { File, Node } from '@babel/types';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString as plainText } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { parseScript } from '../../../syntax/parse.ts';
import type { Value } from '../probe.ts';
import { type Reading, readCalls, type WrittenCall } from './calls.ts';
import { readValue } from './literals.ts';

const SCRIPT_LANGUAGE = /^([cm]?[jt]sx?|javascript|typescript|node)?$/i;
const SHELL_LANGUAGE = /^((ba|z)?sh|shell|console|powershell)$/i;
const MAX_LINES = 100;
const MAX_TEXT = 1000;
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

/** What a page shows: calls, and texts that may be input. */
export interface Examples {
  calls: WrittenCall[];
  texts: string[];
}

/** A block that does not parse as a whole is read line by line. */
function readBlock(code: string, reading: Reading): WrittenCall[] {
  const whole = parseScript('example.tsx', code);
  if (whole) return readCalls(whole.program, code, reading);
  return code.split('\n', MAX_LINES).flatMap((line) => {
    // Some examples copy a session at the prompt, or give a result after an arrow.
    const source = line.replace(/^\s*> /, '').replace(/(?<=\);?)\s*(=>|->|→).*/, '');
    const tree = source.includes('(') || source.includes('=') ? parseScript('example.tsx', source) : undefined;
    // A line on its own has lost the set-up that its stated result depends on.
    return tree ? readCalls(tree.program, source, { ...reading, statedAfter: undefined }) : [];
  });
}

/** A call in running text, or a signature such as `parse(text[, options])`. Neither need show a proper use. */
function readMention(mention: string, reading: Reading): WrittenCall[] {
  const [, callee, list = ''] = /^[.#]?((?:new )?[\w$.]+) ?\((.*)\)/.exec(mention.replace('#', '.')) ?? [];
  if (!callee) return [];
  const [required = ''] = list.split(/\[|\w+\?/);
  const names = (text: string): string => `${text.replace(/[[\]?.]|[:=][^,]*/g, '').match(/[\w$]+/g) ?? ''}`;
  const lists = /['"\d{]/.test(list) ? [list] : [...new Set([names(required), names(list)])];
  const own = { ...reading, scope: new Map([...(reading.scope ?? [])].filter(([, { kind }]) => kind !== 'unknown')) };
  return lists.flatMap((args) => readBlock(`${callee}(${args})`, own)).map((call) => ({ ...call, refused: true }));
}

export function readExamples(markdown: string): Examples {
  const reading: Reading = { followData: true, statedAfter, scope: new Map(), steps: [] };
  const found: Examples = { calls: [], texts: [] };
  visit(fromMarkdown(markdown), (node) => {
    if (node.type === 'inlineCode' || node.type === 'heading') {
      const mention = plainText(node).slice(0, MAX_TEXT);
      const calls = readMention(mention, reading);
      found.calls.push(...calls);
      if (node.type === 'inlineCode' && calls.length === 0 && !/^[\w$.]+$/.test(mention)) found.texts.push(mention);
    } else if (node.type === 'code' && !SHELL_LANGUAGE.test(node.lang ?? '')) {
      const calls = SCRIPT_LANGUAGE.test(node.lang ?? '') ? readBlock(node.value, reading) : [];
      found.calls.push(...calls);
      if (calls.length === 0 && node.value.length <= MAX_TEXT) found.texts.push(node.value);
    }
  });
  return found;
}

/** The calls in the examples of a script's doc comments. */
export function readCommentExamples({ comments }: File): WrittenCall[] {
  const reading: Reading = { followData: true, statedAfter, scope: new Map(), steps: [] };
  return (comments ?? []).flatMap(({ value }) => {
    const text = value.replace(/^[ \t]*\* ?/gm, '');
    const tagged = text.split(/^[ \t]*@/m).filter((part) => part.startsWith('example'));
    const examples = tagged.map((part) => part.replace(/^example|<caption>.*/g, ''));
    if (text.includes('```')) return readExamples(text.replace(/^[ \t]+/gm, '')).calls;
    return examples.flatMap((code) => readBlock(code, reading));
  });
}
