import { posix } from 'node:path';
import type { File, Node } from '@babel/types';
import { isScript, isTest } from '../../../freeze/file-kinds.ts';
import { enclosingName, isFunction } from '../../../syntax/names.ts';
import { parseScript, walk } from '../../../syntax/parse.ts';
import { asserts, type Claim, claimIn } from './assertions.ts';
import { type Helpers, type Hindrance, hindrancesOn, swallows } from './hindrances.ts';
import { collect, contains, type Declaration, declarationOf, identifiersIn, isCall, print } from './nodes.ts';

export interface Assertion extends Claim {
  hindrances: Hindrance[];
}

/** A test as written, or a whole file taken as one. */
export interface Shape {
  node: Node;
  /** Its code without its title. */
  body: string;
  assertions: Assertion[];
  /** For a test with a computed title: its file, which holds the rows. */
  table?: Node;
}

export interface WrittenTest extends Shape, Pick<Declaration, 'kind' | 'title'> {
  suites: string[];
}

export interface Outline {
  tests: WrittenTest[];
  /** The assertions outside any test, as in hooks and helpers. */
  frame: Assertion[];
  whole: Shape;
}

export function parseTestFile(path: string, text: string | undefined): File | undefined {
  return text !== undefined && isScript(path) ? parseScript(path, text) : undefined;
}

function eachNamedFunction(file: File, visit: (name: string, node: Node) => void): void {
  walk(file, (node, ancestors) => {
    const name = isFunction(node) ? enclosingName([...ancestors.slice(-1), node]) : undefined;
    if (name) visit(name, node);
  });
}

/** Functions that call what they are given and drop its error. */
export function swallowersIn(file: File): string[] {
  const names: string[] = [];
  eachNamedFunction(file, (name, node) => {
    const given = new Set(isFunction(node) ? node.params.flatMap((param) => [...identifiersIn(param)]) : []);
    const callsGiven = (inner: Node): boolean =>
      inner.type === 'CallExpression' && inner.callee.type === 'Identifier' && given.has(inner.callee.name);
    const rethrows = contains(node, ({ type }) => type === 'ThrowStatement');
    if (!rethrows && contains(node, (inner) => swallows(inner) && contains(inner, callsGiven))) names.push(name);
  });
  return names;
}

/** What a file takes from other files of the tests. Any of it may assert. */
function importedHelpers(path: string, file: File): string[] {
  const isHelper = (source: Node | undefined): boolean =>
    source?.type === 'StringLiteral' &&
    (/test|assert|helper/i.test(source.value) || isTest(posix.join(posix.dirname(path), source.value))) &&
    (/^[.#~]|^@\//.test(source.value) || /assert/.test(source.value));
  return collect(file, (node) => {
    if (node.type === 'ImportDeclaration' && isHelper(node.source))
      return node.specifiers.map(({ local }) => local.name);
    if (node.type !== 'VariableDeclarator' || node.init?.type !== 'CallExpression') return undefined;
    return isCall(node.init, /^require$/) && isHelper(node.init.arguments[0]) ? [...identifiersIn(node.id)] : undefined;
  }).flat();
}

function helpersOf(path: string, file: File, swallowing: Set<string>): Helpers {
  const asserting = new Set(importedHelpers(path, file));
  // Twice, for a helper that calls one written below it.
  for (let pass = 0; pass < 2; pass++)
    eachNamedFunction(file, (name, node) => asserts(node, asserting) && asserting.add(name));
  return { asserting, swallowing };
}

function thrownClaim(node: Node, ancestors: Node[]): Claim | undefined {
  const condition = ancestors.slice(-2).findLast((parent) => parent.type === 'IfStatement');
  if (node.type !== 'ThrowStatement' || !condition) return undefined;
  return { subject: print(condition.test), expected: print(condition.test), strength: 'exact' };
}

/** `swallowing` names the functions, of this file or another, that drop a failure. */
export function outlineOf(path: string, file: File, swallowing: Set<string>): Outline {
  const helpers = helpersOf(path, file, swallowing);
  const outline: Outline = { tests: [], frame: [], whole: { node: file, body: print(file), assertions: [] } };
  const declared = new Map<Node, WrittenTest>();
  walk(file, (node, ancestors) => {
    if (!/^(Call|Member)Expression$|^ThrowStatement$/.test(node.type)) return true;
    const around = ancestors.flatMap((parent) => declared.get(parent) ?? []);
    const declaration = declarationOf(node);
    const claim = thrownClaim(node, ancestors) ?? claimIn(node, helpers.asserting);
    if (declaration && (declaration.kind !== 'custom' || !claim)) {
      const { kind, title, call } = declaration;
      const suites = around.map((suite) => suite.title.join(''));
      const body = print(call.callee, ...call.arguments.slice(1));
      const test = { kind, title, suites, node, body, assertions: [], table: title.length > 1 ? file : undefined };
      declared.set(node, test);
      if (kind !== 'suite') outline.tests.push(test);
      return true;
    }
    if (!claim) return true;
    const assertion = { ...claim, hindrances: hindrancesOn([...ancestors, node], Boolean(claim.promised), helpers) };
    const owners = around.filter(({ kind }) => kind !== 'suite');
    for (const shape of [...owners, outline.whole]) shape.assertions.push(assertion);
    if (owners.length === 0) outline.frame.push(assertion);
    return false;
  });
  return outline;
}

function fits(title: string[], name: string): boolean {
  if (title.length === 1) return name === title[0] || name.endsWith(` > ${title[0]}`);
  let from = 0;
  for (const piece of title) {
    const at = name.indexOf(piece, from);
    if (at === -1) return false;
    from = at + piece.length;
  }
  return name.endsWith(title.at(-1) ?? '');
}

/** The written test behind a result's name. Undefined where several fit equally well. */
export function writtenAs({ tests }: Outline, name: string): WrittenTest | undefined {
  const [, bare = name, repeat] = /^(.*) \((\d+)\)$/s.exec(name) ?? [];
  const named = (wanted: string): WrittenTest[] =>
    tests.filter(({ suites, title }) => title.length === 1 && [...suites, ...title].join(' > ') === wanted);
  const exact = named(name)[0] ?? named(bare)[Number(repeat) - 1];
  if (exact) return exact;
  const weight = ({ suites, title }: WrittenTest): number =>
    [...suites.filter((suite) => name.includes(suite)), ...title].join('').length;
  const [best, next] = tests.filter(({ title }) => fits(title, name)).sort((a, b) => weight(b) - weight(a));
  return best && next && weight(best) === weight(next) ? undefined : best;
}
