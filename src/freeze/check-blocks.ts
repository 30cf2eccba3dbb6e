import type { Code, Nodes } from 'mdast';
import * as z from 'zod';
import { checkList, type NamedCheck, namedCheck } from '../policy/checks.ts';
import { parseYaml } from '../policy/parse.ts';
import type { CheckProblem } from './checks.ts';
import type { Document } from './contract.ts';
import { markdownBlocks } from './markdown-blocks.ts';

/** What `markdownBlocks` reads. A check past it must not go missing in silence. */
const MAX_CHARACTERS = 2 ** 18;
const MAX_CHECKS = 200;

/** Those in a quotation or a comment ask for nothing. */
function blocksIn(node: Nodes): Code[] {
  if (node.type === 'list' || node.type === 'listItem') return node.children.flatMap(blocksIn);
  if (node.type !== 'code') return [];
  return /^(ya?ml )?pair-verify$/i.test(`${node.lang} ${node.meta ?? ''}`.trim()) ? [node] : [];
}

/** The parser's own positions count from the start of a window, and so are of no use. */
function linesBefore(text: string, { value }: Code): number {
  const unindented = (lines: string): string => lines.replace(/^[ \t]+/gm, '');
  const whole = unindented(text);
  return whole.slice(0, Math.max(0, whole.indexOf(unindented(value)))).split('\n').length - 1;
}

/** The checks in a document's fenced `pair-verify` blocks, or the first flaw in them. */
export function readCheckBlocks({ name: place, text }: Document): { checks: NamedCheck[]; problem?: CheckProblem } {
  const flawed = (line: number, message: string): ReturnType<typeof readCheckBlocks> => ({
    checks: [],
    problem: { place, line, message },
  });
  if (text.length > MAX_CHARACTERS) return flawed(1, 'a text that holds checks may have at most 256 KB.');
  const schema = z.strictObject({ checks: checkList(namedCheck) });
  const checks: NamedCheck[] = [];
  for (const block of markdownBlocks(text).flatMap(blocksIn)) {
    const { value, problem } = parseYaml(block.value, schema, 'the block');
    if (problem) return flawed(linesBefore(text, block) + problem.line, problem.message);
    checks.push(...value.checks);
    if (checks.length > MAX_CHECKS) return flawed(1, `it has more than ${MAX_CHECKS} checks.`);
  }
  return { checks };
}
