import { type ParserPlugin, parse } from '@babel/parser';
import type { File, Node } from '@babel/types';

function pluginsFor(path: string): ParserPlugin[] {
  if (/\.[cm]?ts$/.test(path)) return [['typescript', { dts: /\.d\.[cm]?ts$/.test(path) }]];
  return path.endsWith('.tsx') ? ['typescript', 'jsx'] : ['jsx', 'flow'];
}

/** Parses JavaScript or TypeScript in any module format. Undefined when it is not valid syntax. */
export function parseScript(path: string, source: string): File | undefined {
  try {
    return parse(source, {
      sourceType: 'unambiguous',
      errorRecovery: true,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      plugins: [...pluginsFor(path), 'decorators-legacy', 'decoratorAutoAccessors', 'explicitResourceManagement'],
    });
  } catch {
    return undefined;
  }
}

function isNode(value: unknown): value is Node {
  return typeof (value as Node | null)?.type === 'string';
}

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const [field, value] of Object.entries(node)) {
    if (field === 'comments' || field.endsWith('Comments')) continue;
    for (const child of Array.isArray(value) ? value : [value]) if (isNode(child)) children.push(child);
  }
  return children;
}

/** Visits every node, parents first. `ancestors` ends with the parent. Returning false skips the children. */
export function walk(node: Node, visit: (node: Node, ancestors: Node[]) => unknown, ancestors: Node[] = []): void {
  // A long chain of calls parses in a loop but nests as a tree, so recursion could overflow. Null ends a parent.
  const pending: (Node | null)[] = [node];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (next === null) ancestors.pop();
    else if (visit(next, ancestors) !== false) {
      ancestors.push(next);
      pending.push(null);
      for (const child of childrenOf(next).reverse()) pending.push(child);
    }
  }
}
