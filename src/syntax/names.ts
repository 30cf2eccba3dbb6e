import type { Node } from '@babel/types';

const FUNCTIONS = new Set([
  'FunctionDeclaration',
  'FunctionExpression',
  'ArrowFunctionExpression',
  'ObjectMethod',
  'ClassMethod',
  'ClassPrivateMethod',
]);

export function isFunction(node: Node | null | undefined): node is Extract<Node, { params: unknown; body: unknown }> {
  return FUNCTIONS.has(node?.type ?? '');
}

/** The name that an identifier, key or member access ends in. */
export function nameOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Identifier' || node?.type === 'JSXIdentifier') return node.name;
  if (node?.type === 'StringLiteral') return node.value;
  if (node?.type === 'PrivateName') return `#${node.id.name}`;
  if (node?.type === 'MemberExpression' || node?.type === 'OptionalMemberExpression') return nameOf(node.property);
  return undefined;
}

function declaredName(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if (node.type === 'AssignmentExpression') return nameOf(node.left);
  if ('key' in node) return nameOf(node.key);
  return 'id' in node ? nameOf(node.id) : undefined;
}

/** The innermost named function in a chain of nodes that runs from the root down. */
export function enclosingName(chain: Node[]): string | undefined {
  const names = chain.map((node, depth) =>
    isFunction(node) ? (declaredName(node) ?? declaredName(chain[depth - 1])) : undefined,
  );
  return names.findLast(Boolean);
}
