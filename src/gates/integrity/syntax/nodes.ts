import type { CallExpression, Node } from '@babel/types';
import { isFunction, nameOf } from '../../../syntax/names.ts';
import { walk } from '../../../syntax/parse.ts';

/** `expect(a).not.toBe(b)` has the names expect, not and toBe, and the calls [a] and [b]. */
export interface Chain {
  names: string[];
  calls: Node[][];
}

export function chainOf(node: Node): Chain {
  const chain: Chain = { names: [], calls: [] };
  for (let link: Node | undefined = node; link; ) {
    const name = link.type === 'StringLiteral' ? undefined : nameOf(link);
    if (name) chain.names.push(name);
    const [loaded] = link.type === 'CallExpression' && nameOf(link.callee) === 'require' ? link.arguments : [];
    if (loaded?.type === 'StringLiteral') {
      // `require('node:assert').equal` reads as `assert.equal`.
      chain.names.push(loaded.value.replace(/^node:|\/strict$/g, ''));
      link = undefined;
    } else if (link.type === 'CallExpression' || link.type === 'OptionalCallExpression') {
      chain.calls.push(link.arguments);
      link = link.callee;
    } else if (link.type === 'TaggedTemplateExpression') link = link.tag;
    else link = 'object' in link ? link.object : undefined;
  }
  return { names: chain.names.reverse(), calls: chain.calls.reverse() };
}

function ownText(node: Node): string {
  if (node.type === 'TemplateElement') return node.value.raw;
  if (node.type === 'RegExpLiteral') return `${node.pattern}/${node.flags}`;
  if ('operator' in node) return node.operator;
  return 'value' in node && typeof node.value !== 'object' ? String(node.value) : (nameOf(node) ?? '');
}

/** Equal for code that differs only in layout, quotes and comments. */
export function print(...nodes: (Node | undefined)[]): string {
  const parts: string[] = [];
  for (const root of nodes) {
    if (root) walk(root, (node, ancestors) => parts.push(`${ancestors.length}${node.type}:${ownText(node)}`));
  }
  return parts.join(' ');
}

export function collect<Value>(root: Node, pick: (node: Node) => Value | undefined): Value[] {
  const values: Value[] = [];
  walk(root, (node) => {
    const value = pick(node);
    if (value !== undefined) values.push(value);
  });
  return values;
}

export function contains(root: Node, matches: (node: Node) => boolean): boolean {
  return collect(root, (node) => matches(node) || undefined).length > 0;
}

export function identifiersIn(root: Node): Set<string> {
  return new Set(collect(root, (node) => (node.type === 'Identifier' ? node.name : undefined)));
}

export function literalsIn(root: Node): string[] {
  return collect(root, (node) =>
    node.type === 'StringLiteral' || node.type === 'NumericLiteral' ? String(node.value) : undefined,
  );
}

export function isCall(node: Node, name: RegExp): boolean {
  return node.type === 'CallExpression' && name.test(chainOf(node).names.join('.'));
}

/** A call that declares a test or a suite. `custom` is a function of the project's own that takes a title and a body. */
export interface Declaration {
  kind: 'test' | 'suite' | 'custom';
  call: CallExpression;
  names: string[];
  /** The fixed pieces of its title, between which a table or a template fills in values. */
  title: string[];
}

const SUITE = /^[xf]?(describe|suite|context)$/;
const TEST = /^[xf]?(it|test|specify)$/;
const NO_TEST = /^(before|after|extend$|use$|step$|macro$)/;
const PLACEHOLDER = /%[sdifjop#$]|\$[a-z][\w.]*/i;

function titleOf(node: Node | undefined, tabled: boolean): string[] | undefined {
  if (node?.type === 'StringLiteral') return tabled ? node.value.split(PLACEHOLDER) : [node.value];
  return node?.type === 'TemplateLiteral' ? node.quasis.map(({ value }) => value.cooked ?? '') : undefined;
}

export function declarationOf(call: Node): Declaration | undefined {
  if (call.type !== 'CallExpression' || !call.arguments.slice(1).some((given) => contains(given, isFunction))) return;
  const { names } = chainOf(call);
  if (names.some((name) => NO_TEST.test(name))) return;
  const title = titleOf(call.arguments[0], names.includes('each') || names.includes('for'));
  const has = (kind: RegExp): boolean => names.some((name) => kind.test(name));
  const kind = has(SUITE) ? 'suite' : has(TEST) ? 'test' : 'custom';
  return title || kind !== 'custom' ? { kind, call, names, title: title ?? ['', ''] } : undefined;
}
