import type { File, Node } from '@babel/types';
import { isFunction } from '../../../syntax/names.ts';
import { claimIn } from './assertions.ts';
import { endsProcess } from './hindrances.ts';
import { collect, contains, declarationOf, identifiersIn, isCall, print } from './nodes.ts';

/** A statement, a binding, or the opening of a test or suite, with the place where it stands. */
interface Part {
  key: string;
  parent: string;
  node: Node;
  /** The names that it declares. */
  binds?: Node;
  opens?: boolean;
}

function bindingsOf(statement: Node): [Node, string][] | undefined {
  if (statement.type === 'FunctionDeclaration' && statement.id) return [[statement.id, print(statement)]];
  if (statement.type === 'ImportDeclaration' && statement.specifiers.length > 0)
    return statement.specifiers.map((specifier) => [specifier.local, print(specifier, statement.source)]);
  if (statement.type === 'TSTypeAliasDeclaration' || statement.type === 'TSInterfaceDeclaration') return [];
  if (statement.type !== 'VariableDeclaration') return undefined;
  return statement.declarations.flatMap(({ id, init }) =>
    (id.type === 'ObjectPattern' ? id.properties : [id]).map((name): [Node, string] => [
      name,
      print(name, init ?? undefined),
    ]),
  );
}

function partsOf(statements: Node[], parent: string): Part[] {
  return statements.flatMap((node): Part[] => {
    const bindings = bindingsOf(node);
    if (bindings) return bindings.map(([binds, text]) => ({ key: `${parent}\n${text}`, parent, node, binds }));
    const declaration = declarationOf(expressionOf(node));
    if (!declaration || declaration.kind === 'custom') return [{ key: `${parent}\n${print(node)}`, parent, node }];
    const { callee, arguments: given } = declaration.call;
    const last = given.at(-1);
    const inner = isFunction(last) && last.body.type === 'BlockStatement' ? last.body.body : undefined;
    const key = `${parent}\n${print(callee, ...(inner ? given.slice(0, -1) : given))}`;
    return [{ key, parent, node, opens: true }, ...partsOf(inner ?? [], key)];
  });
}

function expressionOf(node: Node): Node {
  if (node.type === 'ExpressionStatement') return expressionOf(node.expression);
  return node.type === 'AwaitExpression' ? node.argument : node;
}

/** How often a file does something that can keep other tests from running. */
export function countSilencers(file: File | undefined): number {
  const focuses = (node: Node): boolean =>
    isCall(node, /(^|\.)only(\.|$)|^f(it|describe)$/) ||
    (declarationOf(node)?.call.arguments ?? []).some(
      (options) => options.type === 'ObjectExpression' && identifiersIn(options).has('only'),
    );
  return file ? collect(file, (node) => endsProcess(node) || focuses(node) || undefined).length : 0;
}

/** Proves that every old test is as it was: the file gains only tests, assertions and names that nothing old uses. */
export function onlyAddsTests(before: File, after: File): boolean {
  if (countSilencers(after) > countSilencers(before)) return false;
  const old = partsOf(before.program.body, '');
  const oldPlaces = new Set(['', ...old.map(({ key }) => key)]);
  const oldNames = identifiersIn(before);
  const missing = new Map<string, number>();
  for (const { key } of old) missing.set(key, (missing.get(key) ?? 0) + 1);
  for (const { key, parent, node, binds, opens } of partsOf(after.program.body, '')) {
    const count = missing.get(key) ?? 0;
    if (count > 0) missing.set(key, count - 1);
    if (count > 0 || opens || !oldPlaces.has(parent)) continue;
    const harmless = binds
      ? !contains(binds, (name) => name.type === 'Identifier' && oldNames.has(name.name))
      : claimIn(expressionOf(node), new Set()) !== undefined;
    if (!harmless) return false;
  }
  return [...missing.values()].every((count) => count === 0);
}
