import type { Node } from '@babel/types';
import { walk } from '../../../syntax/parse.ts';
import { atom, callback, number, text, UNKNOWN, unknown, type Value } from '../probe.ts';
import { renderValue } from '../render.ts';

const MAX_TEXT = 2000;
const MAX_ITEMS = 40;
const CONSTANTS = new Map([
  ['undefined', atom('undefined')],
  ['NaN', atom('NaN')],
  ['Infinity', atom('Infinity')],
]);
const CONSTRUCTORS = /^(Date|Map|Set|URL|URLSearchParams|Error|TypeError|RegExp|Uint8Array|Buffer\.from)$/;
const GLOBALS =
  /^(undefined|NaN|Infinity|arguments|console|Math|JSON|Object|Array|String|Number|Boolean|Date|Promise|Error|setTimeout|setImmediate|parseInt|parseFloat|(en|de)codeURIComponent)$/;

/** Looks through what changes no value, such as `as const`. */
export function unwrap(node: Node): Node {
  const wraps = /^(TS(As|Satisfies|NonNull)|Parenthesized)Expression$/.test(node.type);
  return wraps && 'expression' in node ? unwrap(node.expression as Node) : node;
}

export function keyName(key: Node, computed = false): string | undefined {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value);
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}

export function namesIn(pattern: Node): string[] {
  const names: string[] = [];
  walk(pattern, (node) => {
    if (node.type === 'Identifier') names.push(node.name);
    return node.type !== 'TSTypeAnnotation';
  });
  return names;
}

/** The function is plain JavaScript that uses nothing from around it, so it can be copied into a probe. */
function standsAlone(fn: Node): boolean {
  const [declared, used] = [new Set<string>(), new Set<string>()];
  let plain = true;
  walk(fn, (node, ancestors) => {
    if (/^(TS|JSX|Type|Import|Meta)/.test(node.type)) plain = false;
    const patterns = 'params' in node ? (node.params as Node[]) : node.type === 'VariableDeclarator' ? [node.id] : [];
    for (const name of patterns.flatMap(namesIn)) declared.add(name);
    const parent = ancestors.at(-1) as { property?: Node; key?: Node; id?: Node; computed?: boolean } | undefined;
    const isLabel = !parent?.computed && [parent?.property, parent?.key, parent?.id].includes(node);
    if (node.type === 'Identifier' && !isLabel) used.add(node.name);
  });
  return plain && [...used].every((name) => declared.has(name) || GLOBALS.test(name));
}

/** A plain function with the same parameters, which answers through the last of them if the original does. */
function standIn(fn: Node & { params: Node[]; async?: boolean | null }): Value {
  const names = fn.params.map((parameter, n) => (parameter.type === 'Identifier' ? parameter.name : `value${n + 1}`));
  const [first = 'undefined', last] = [names[0], names.at(-1)];
  let [answers, returns] = [false, 'body' in fn && (fn.body as Node).type !== 'BlockStatement'];
  walk(fn, (node) => {
    const uses = node.type === 'CallExpression' ? [node.callee, ...node.arguments] : [];
    answers ||= /^(cb|callback|done|next)$/.test(last ?? '') && uses.some((used) => keyName(used) === last);
    returns ||= node.type === 'ReturnStatement';
  });
  const body = answers ? `${last}(null, ${names.length > 1 ? first : 1})` : returns ? first : '{}';
  return {
    kind: 'callback',
    code: `${fn.async ? 'async ' : ''}(${names.filter((name) => name !== 'this').join(', ')}) => ${body}`,
    guessed: true,
  };
}

/** Reads an expression without running it. `other` reads the names and calls in it. */
export function readValue(expression: Node, source: string, other: (node: Node) => Value = () => UNKNOWN): Value {
  const node = unwrap(expression);
  const read = (child: Node | null): Value => (child ? readValue(child, source, other) : UNKNOWN);
  const codeOf = (part: Node): string => source.slice(Number(part.start), Number(part.end));
  switch (node.type) {
    case 'StringLiteral':
      return node.value.length > MAX_TEXT ? UNKNOWN : text(node.value);
    case 'TemplateLiteral': {
      const cooked = node.quasis[0]?.value.cooked ?? '';
      return node.expressions.length > 0 || cooked.length > MAX_TEXT ? unknown('text') : text(cooked);
    }
    case 'BinaryExpression': {
      const [left, right] = node.operator === '+' ? [read(node.left), read(node.right)] : [];
      return left?.kind === 'string' && right?.kind === 'string' ? text(left.text + right.text) : UNKNOWN;
    }
    case 'NumericLiteral':
      return number(node.value);
    case 'BooleanLiteral':
    case 'BigIntLiteral':
    case 'RegExpLiteral':
    case 'NullLiteral':
      return atom(node.type.replace('Literal', '').toLowerCase(), codeOf(node));
    case 'UnaryExpression':
      return node.operator === '-' && node.argument.type === 'NumericLiteral' ? number(-node.argument.value) : UNKNOWN;
    case 'Identifier':
      return CONSTANTS.get(node.name) ?? other(node);
    case 'ArrayExpression':
      return { kind: 'array', items: node.elements.slice(0, MAX_ITEMS).map(read) };
    case 'ObjectExpression': {
      const entries = node.properties.flatMap((field): [string, Value][] => {
        const name = field.type === 'SpreadElement' ? undefined : keyName(field.key, field.computed);
        if (name === undefined || field.type === 'SpreadElement') return [];
        return [[name, field.type === 'ObjectProperty' ? read(field.value) : standIn(field)]];
      });
      return entries.length < node.properties.length || entries.length > MAX_ITEMS
        ? UNKNOWN
        : { kind: 'object', entries };
    }
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      return codeOf(node).length <= MAX_TEXT && standsAlone(node) ? callback(codeOf(node)) : standIn(node);
    case 'NewExpression':
    case 'CallExpression': {
      const maker = codeOf(node.callee);
      if (!CONSTRUCTORS.test(maker)) return other(node);
      const args = node.arguments.map((arg) => readValue(arg, source));
      if (JSON.stringify(args).includes('"kind":"unknown"')) return UNKNOWN;
      const call = `${maker}(${args.map((arg) => renderValue(arg)).join(', ')})`;
      return atom(maker, node.type === 'NewExpression' ? `new ${call}` : call);
    }
    default:
      return other(node);
  }
}

/** What the code itself mentions, which is what its branches are likely to turn on. */
export interface Vocabulary {
  strings: string[];
  numbers: number[];
  keys: string[];
  /** The sources of regular expressions. */
  patterns: string[];
}

/** The literals and property names on the lines that `wanted` accepts. */
export function vocabularyOf(program: Node, wanted: (line: number) => boolean): Vocabulary {
  const found: Vocabulary = { strings: [], numbers: [], keys: [], patterns: [] };
  walk(program, (node) => {
    if (node.type === 'ImportDeclaration') return false;
    if (!wanted(node.loc?.start.line ?? 0)) return true;
    if (node.type === 'StringLiteral' && node.value.length <= 40) found.strings.push(node.value);
    // Keywords are often listed in one string.
    if (node.type === 'StringLiteral' && /^([\w-]+[ |,]){3,80}[\w-]+$/.test(node.value))
      found.strings.push(...node.value.split(/[ |,]/));
    if (node.type === 'RegExpLiteral' && node.pattern.length <= 400) {
      found.patterns.push(node.pattern);
      found.strings.push(...(node.pattern.match(/[a-z]{2,20}|[^\w\\]/gi) ?? []));
    }
    if (node.type === 'NumericLiteral') {
      found.numbers.push(node.value, node.value - 1, node.value + 1);
      // Parsers compare the codes of characters.
      if (Number.isInteger(node.value) && node.value >= 9 && node.value <= 0xd7ff)
        found.strings.push(String.fromCharCode(node.value));
    }
    const isField = node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
    if (isField && !node.computed && node.property.type === 'Identifier') found.keys.push(node.property.name);
    return true;
  });
  return found;
}
