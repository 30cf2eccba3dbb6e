import type { Node } from '@babel/types';
import MagicString from 'magic-string';
import { enclosingName, isFunction } from '../../../syntax/names.ts';
import { parseScript, walk } from '../../../syntax/parse.ts';
import { BRANCH, MAX_BRANCHES } from '../protocol.ts';

/** One way that a condition can go, or the start of a function. */
export interface Branch {
  side: 'base' | 'head';
  file: string;
  line: number;
  /** The nearest function around it that has a name. */
  within: string;
  /** `near`: its function has changed lines. */
  distance: 'changed' | 'near' | 'far';
}

/** A script to trace, with the lines of it that differ on the other side. */
export interface Traced {
  side: Branch['side'];
  file: string;
  source: string;
  changed: Set<number>;
}

function conditionOf(node: Node): Node | null | undefined {
  if (node.type === 'LogicalExpression') return node.left;
  return node.type !== 'SwitchCase' && 'test' in node ? node.test : undefined;
}

/** The statement before which a function or a case is counted as entered. */
function firstStatementOf(node: Node): Node | undefined {
  if (node.type === 'SwitchCase') return node.consequent[0];
  const body = isFunction(node) && 'body' in node ? (node.body as Node) : undefined;
  return body?.type === 'BlockStatement' ? body.body[0] : undefined;
}

/** Makes a script report each branch that it takes, and adds those branches to `table`. Every line keeps its number. */
export function traceBranches({ side, file, source, changed }: Traced, table: Branch[]): string {
  const program = parseScript(file, source)?.program;
  if (!program) return source;
  const code = new MagicString(source);
  const touched = new Set<Node | undefined>();
  const added: { branch: Branch; fn: Node }[] = [];

  function number(node: Node, ancestors: Node[], fn: Node): number {
    const [line = 0, last = 0] = [node.loc?.start.line, node.loc?.end.line];
    const isChanged = changed.has(line) || (conditionOf(ancestors.at(-1) as Node) === node && changed.has(last));
    const branch: Branch = {
      side,
      file,
      line,
      within: enclosingName(ancestors) ?? '',
      distance: isChanged ? 'changed' : 'far',
    };
    added.push({ branch, fn });
    return table.push(branch, branch) - 2;
  }

  walk(program, (node, ancestors) => {
    if (node.type === 'FunctionDeclaration' && node.id?.name.startsWith('__pairVerify')) return false;
    const fn = isFunction(node) ? node : ancestors.findLast(isFunction);
    if (!fn || table.length + 2 > MAX_BRANCHES) return true;
    if (changed.has(node.loc?.start.line ?? 0)) touched.add(fn);
    const [condition, first] = [conditionOf(node), firstStatementOf(node)];
    if (first) code.appendRight(Number(first.start), `;${BRANCH}(${number(first, [...ancestors, node], fn)});`);
    if (condition) {
      code.appendRight(Number(condition.start), ` ${BRANCH}(${number(condition, [...ancestors, node], fn)},(`);
      code.prependLeft(Number(condition.end), '))');
    }
    return true;
  });
  for (const { branch, fn } of added) if (branch.distance === 'far' && touched.has(fn)) branch.distance = 'near';
  return code.toString();
}
