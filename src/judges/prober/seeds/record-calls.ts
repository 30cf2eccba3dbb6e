import type { Function as FunctionNode, Node } from '@babel/types';
import MagicString from 'magic-string';
import { digestOf } from '../../../digest.ts';
import { isFunction, nameOf } from '../../../syntax/names.ts';
import { parseScript, walk } from '../../../syntax/parse.ts';
import type { Site } from './recording.ts';

type Found = Pick<Site, 'name' | 'role'> & { node: FunctionNode };

/** Loads the recorder past the runner's module system and mocks. Where it cannot, calls go unrecorded. */
function loader(name: string, any: string): string {
  return `
function ${name}(site${any}, self${any}, args${any})${any} {
  var host${any} = globalThis;
  try {
    var key = host.Symbol.for('pair-verify.calls');
    if (!(key in host)) {
      host.Object.defineProperty(host, key, { value: {} });
      var text = host.process.getBuiltinModule('fs').readFileSync(host.process.env.PAIR_VERIFY_INSIDE + '/call-recorder.cjs', 'utf8');
      host.Function('module', 'require', text)(host[key], host.process.getBuiltinModule);
    }
    return host[key].exports.enter(site, self, args);
  } catch (_error) {
    return undefined;
  }
}
`;
}

function functionsIn(node: Node | null | undefined, name = 'default'): Found[] {
  if (!node) return [];
  if (isFunction(node)) return [{ node, role: 'function', name }];
  switch (node.type) {
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id, init }) => functionsIn(init, nameOf(id) ?? ''));
    case 'ExpressionStatement':
      return functionsIn(node.expression);
    case 'AssignmentExpression': {
      const isMethod = node.left.type === 'MemberExpression' && nameOf(node.left.object) === 'prototype';
      const found = functionsIn(node.right, nameOf(node.left)?.replace(/^exports$/, 'default') ?? '');
      return isMethod ? found.map((site) => ({ ...site, role: 'method' })) : found;
    }
    case 'ClassDeclaration':
    case 'ClassExpression':
      return node.body.body.flatMap((member): Found[] => {
        if (member.type !== 'ClassMethod' || member.computed || /^[gs]et$/.test(member.kind)) return [];
        if (member.kind === 'constructor') return [{ node: member, role: 'constructor', name }];
        return [{ node: member, role: member.static ? 'function' : 'method', name: nameOf(member.key) ?? '' }];
      });
    default:
      return [];
  }
}

function topLevel(statement: Node): Found[] {
  if (statement.type === 'ExportDefaultDeclaration') return functionsIn(statement.declaration);
  const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
  return functionsIn(node, node && 'id' in node ? nameOf(node.id) : undefined);
}

/** The name in `export default name` or `module.exports = name`. */
function defaultName(statement: Node): string | undefined {
  if (statement.type === 'ExportDefaultDeclaration') return nameOf(statement.declaration);
  const node = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  return node?.type === 'AssignmentExpression' && nameOf(node.left) === 'exports' ? nameOf(node.right) : undefined;
}

/** Inside a `try`, a function may no longer share its name with a variable, a parameter or another function. */
function redeclares({ body, params }: FunctionNode): boolean {
  const statements = body.type === 'BlockStatement' ? body.body : [];
  const inner = statements.flatMap((node) => (node.type === 'FunctionDeclaration' ? [node.id?.name] : []));
  if (inner.length === 0) return false;
  const others = new Set(params.map(nameOf));
  walk(body, (node) => node.type !== 'VariableDeclarator' || others.add(nameOf(node.id)));
  return new Set(inner).size < inner.length || inner.some((name) => others.has(name));
}

function argumentsOf({ type, params }: FunctionNode): string {
  if (type !== 'ArrowFunctionExpression') return 'arguments';
  const names = params.map((param) => {
    if (param.type === 'RestElement' && nameOf(param.argument)) return `...${nameOf(param.argument)}`;
    // A destructured argument has no name, and a symbol is recorded as unknown.
    return nameOf(param.type === 'AssignmentPattern' ? param.left : param) ?? 'Symbol()';
  });
  return `[${names.join(',')}]`;
}

/** Where the recorded part of a body starts: after its directives, and after `super()`. */
function startOf(body: Extract<Node, { type: 'BlockStatement' }>): number | undefined {
  let last: Node | undefined = body.directives.at(-1);
  let nested = false;
  walk(body, (node, ancestors) => {
    if (node.type !== 'CallExpression' || node.callee.type !== 'Super') return;
    if (ancestors.length === 2) last = ancestors[1];
    else nested = true;
  });
  return nested ? undefined : (last?.end ?? Number(body.start) + 1);
}

/** Makes top-level functions, constructors and methods report their calls. Every line keeps its number. */
export function recordCalls(path: string, source: string): string {
  const statements = parseScript(path, source)?.program.body ?? [];
  const found = statements.flatMap(topLevel).filter(({ node, name }) => name && !node.generator && !redeclares(node));
  if (found.length === 0) return source;
  const defaults = new Set(['default', ...statements.map(defaultName)]);
  const [code, typed] = [new MagicString(source), /\.[cm]?tsx?$/.test(path)];
  const recorder = `__pairVerifyCall${digestOf(path).replace(/\W/g, '').slice(0, 12)}`;
  for (const { node, name, role } of found) {
    const site: Site = { file: path, name, role, isDefault: defaults.has(name), awaited: Boolean(node.async) };
    const hasThis = node.type === 'ClassMethod' || (!typed && node.type !== 'ArrowFunctionExpression');
    const given = [JSON.stringify(JSON.stringify(site)), hasThis ? 'this' : 'undefined', argumentsOf(node)];
    // A function that is sent elsewhere as text finds no recorder there.
    const open = `;var __pvLeave=typeof ${recorder}=="function"&&${recorder}(${given.join(',')});try{`;
    const close = '}catch(__pvError){__pvLeave&&__pvLeave(true);throw __pvError}finally{__pvLeave&&__pvLeave(false)}';
    const { body } = node;
    if (body.type === 'BlockStatement') {
      const start = startOf(body);
      if (start !== undefined) code.appendLeft(start, open).appendRight(Number(body.end) - 1, close);
    } else {
      const start = Number(body.extra?.parenStart ?? body.start);
      code.appendLeft(start, `{${open}return `).appendLeft(Number(node.end), `${close}}`);
    }
  }
  if (!source.startsWith('#!')) code.prepend('/* eslint-disable */');
  return code.append(loader(recorder, typed ? ': any' : '')).toString();
}
