import type { Node } from '@babel/types';
import { nameOf } from '../../../syntax/names.ts';

/** What a node could wrongly have been. An empty replacement stands for statements that do nothing. */
export interface Variant {
  kind: Kind;
  replacement: string;
}

/** A node's source on one line, or a part of it. */
export type Text = (node: Node, from?: number, to?: number) => string;
type Mutator = (node: Node, parent: Node, text: Text) => string[];

const pairs = (words: string): Record<string, string[]> =>
  Object.assign(
    Object.create(null),
    ...words.split(', ').map((pair) => ({ [`${pair.split(' ')[0]}`]: pair.split(' ').slice(1) })),
  );

const COMPARISONS = pairs('< <= >=, <= < >, > >= <=, >= > <, == !=, != ==, === !==, !== ===');
const ARITHMETIC = pairs('+ -, - +, * /, / *, % *');
const LOGIC = pairs('&& ||, || &&, ?? &&');
const ASSIGNMENTS = pairs(
  '+= -=, -= +=, *= /=, /= *=, %= *=, <<= >>=, >>= <<=, &= |=, |= &=, &&= ||=, ||= &&=, ??= &&=',
);
const SIGNS: Record<string, string> = { '+': '-', '-': '+', '~': '' };
const OPPOSITES = [
  'startsWith endsWith',
  'every some',
  'min max',
  'trimStart trimEnd',
  'toLowerCase toUpperCase',
  'toLocaleLowerCase toLocaleUpperCase',
].map((pair) => pair.split(' '));
const DISPENSABLE = /^(charAt|filter|reverse|slice|sort|substr|substring|trim)$/;

function isText(node: Node): boolean {
  return node.type === 'StringLiteral' || node.type === 'TemplateLiteral';
}

function operand(node: Node, text: Text): string {
  return node.extra?.parenthesized || node.type === 'LogicalExpression' ? `(${text(node)})` : text(node);
}

function swapped(node: Node, operators: Record<string, string[]>, text: Text): string[] {
  if (!('operator' in node && 'left' in node)) return [];
  return (operators[node.operator] ?? []).map(
    (other) => `${operand(node.left, text)} ${other} ${operand(node.right, text)}`,
  );
}

function condition(node: Node, parent: Node): string[] {
  const isTest = 'test' in parent && parent.test === node;
  if (isTest && /^(While|DoWhile|For)Statement$/.test(parent.type)) return ['false'];
  if (isTest && parent.type === 'IfStatement') return ['true', 'false'];
  if (!('operator' in node) || !(node.operator in COMPARISONS || /^(&&|\|\|)$/.test(node.operator))) return [];
  // The other value would decide the whole condition, which has that mutant already.
  const within = parent.type === 'LogicalExpression' && parent.operator;
  return within === '&&' ? ['true'] : within === '||' ? ['false'] : ['true', 'false'];
}

function arithmetic(node: Node, _: Node, text: Text): string[] {
  if (node.type === 'UpdateExpression') {
    const [other, target] = [node.operator === '++' ? '--' : '++', text(node.argument)];
    return [node.prefix ? other + target : target + other];
  }
  if (node.type === 'UnaryExpression') {
    return node.operator in SIGNS ? [SIGNS[node.operator] + operand(node.argument, text)] : [];
  }
  if (node.type === 'AssignmentExpression') {
    return node.operator === '+=' && isText(node.right) ? [] : swapped(node, ASSIGNMENTS, text);
  }
  if (node.type !== 'BinaryExpression') return [];
  const before = node.left.type === 'BinaryExpression' ? node.left.right : node.left;
  return isText(before) || isText(node.right) ? [] : swapped(node, ARITHMETIC, text);
}

function method(node: Node, _: Node, text: Text): string[] {
  if (!('callee' in node && 'property' in node.callee && 'object' in node.callee) || node.callee.computed) return [];
  const { object, property } = node.callee;
  const name = nameOf(property) ?? '';
  if (DISPENSABLE.test(name)) return object.type === 'Super' ? [] : [operand(object, text)];
  const opposite = OPPOSITES.find((pair) => pair.includes(name))?.find((other) => other !== name);
  return opposite ? [text(node, undefined, Number(property.start)) + opposite + text(node, Number(property.end))] : [];
}

function optional(node: Node, _: Node, text: Text): string[] {
  if ((node.type !== 'OptionalMemberExpression' && node.type !== 'OptionalCallExpression') || !node.optional) return [];
  const holder = Number(('object' in node ? node.object : node.callee).end);
  const dot = 'computed' in node && !node.computed ? '.' : '';
  return [text(node, undefined, holder) + text(node, holder).replace('?.', dot)];
}

function truth(node: Node, _: Node, text: Text): string[] {
  if (node.type === 'BooleanLiteral') return [`${!node.value}`];
  return node.type === 'UnaryExpression' && node.operator === '!' ? [operand(node.argument, text)] : [];
}

function body(node: Node, parent: Node): string[] {
  if (node.type === 'SwitchCase') return node.consequent.length > 0 ? [''] : [];
  if (node.type === 'BlockStatement') {
    return node.body.length > 0 && !('kind' in parent && parent.kind === 'constructor') ? [''] : [];
  }
  const isResult = parent.type === 'ArrowFunctionExpression' && parent.body === node;
  return isResult && !(node.type === 'Identifier' && node.name === 'undefined') ? ['undefined'] : [];
}

function collection(node: Node): string[] {
  if (node.type === 'ArrayExpression') return [node.elements.length > 0 ? '[]' : '["mutant"]'];
  return node.type === 'ObjectExpression' && node.properties.length > 0 ? ['{}'] : [];
}

function string(node: Node): string[] {
  return isText(node) ? [Number(node.end) - Number(node.start) > 2 ? '""' : '"mutant"'] : [];
}

/** In the order in which a survivor deserves a reader's attention. */
const MUTATORS = {
  body,
  condition,
  comparison: (node, _, text) => swapped(node, COMPARISONS, text),
  logic: (node, _, text) => swapped(node, LOGIC, text),
  arithmetic,
  truth,
  method,
  optional,
  collection,
  string,
} satisfies Record<string, Mutator>;

export type Kind = keyof typeof MUTATORS;
export const KINDS = Object.keys(MUTATORS) as Kind[];

export function variantsOf(node: Node, parent: Node, text: Text): Variant[] {
  const variants = KINDS.flatMap((kind) =>
    MUTATORS[kind](node, parent, text).map((replacement) => ({ kind, replacement })),
  );
  // `while (false)` has nothing to become.
  return node.type === 'BooleanLiteral' ? variants.filter(({ kind }) => kind !== 'condition') : variants;
}
