import type { Node } from '@babel/types';
import { isFunction, nameOf } from '../../../syntax/names.ts';
import { asserts } from './assertions.ts';
import { chainOf, contains, isCall } from './nodes.ts';

/** What keeps a failed assertion from failing its test. */
export type Hindrance = 'wrapped' | 'cut short' | 'conditional';

/** The functions of a project's tests, by what they do with a failure. */
export interface Helpers {
  asserting: Set<string>;
  swallowing: Set<string>;
}

const TOLERATES = /^(failing|fails|todo|xfail)$|^known|^(expect(ed)?|allow|ignore|tolerate)(Fail|Error)|^quarantine/;
const PASSES_ON = /^(done|reject|fail|next|callback|cb|t\.end|process\.exit)$|\.push$/;
const STOPS = /^(process\.exit|(t|this|ctx|context)\.(skip|todo))$/;

function passesFailureOn(handler: Node): boolean {
  const hands = (node: Node): boolean =>
    nameOf(node) === 'exitCode' || (isCall(node, PASSES_ON) && chainOf(node).calls.flat().length > 0);
  return asserts(handler, new Set()) || contains(handler, hands);
}

/** A `try` or a `.catch()` that drops the error. */
export function swallows(node: Node): boolean {
  if (node.type === 'TryStatement') return Boolean(node.handler && !passesFailureOn(node.handler));
  if (node.type !== 'CallExpression' || nameOf(node.callee) !== 'catch') return false;
  const [handler] = node.arguments;
  return isFunction(handler) ? !passesFailureOn(handler) : chainOf(handler ?? node).names[0] === 'console';
}

export function endsProcess(node: Node): boolean {
  return isCall(node, /^process\.exit$/);
}

function stops(statement: Node): boolean {
  if (statement.type === 'BlockStatement') return statement.body.some(stops);
  if (statement.type === 'ExpressionStatement') return isCall(statement.expression, STOPS);
  return statement.type === 'ReturnStatement';
}

const firstStops = new WeakMap<Node, [number, number]>();

/** Where a block first stops for certain, and where it first may. */
function stopsIn(block: Node, statements: Node[]): [number, number] {
  const startOf = (found: Node | undefined): number => found?.start ?? Number.POSITIVE_INFINITY;
  const known = firstStops.get(block) ?? [
    startOf(statements.find(stops)),
    startOf(statements.find((statement) => statement.type === 'IfStatement' && stops(statement.consequent))),
  ];
  firstStops.set(block, known);
  return known;
}

function hindranceBy(parent: Node, child: Node, { swallowing }: Helpers): Hindrance | undefined {
  if (parent.type === 'BlockStatement' || parent.type === 'Program') {
    const [certain, possible] = stopsIn(parent, parent.body);
    const start = child.start ?? 0;
    if (child.type === 'FunctionDeclaration') return undefined;
    return start > certain ? 'cut short' : start > possible ? 'conditional' : undefined;
  }
  if (parent.type === 'IfStatement') return child === parent.test ? undefined : 'conditional';
  if (parent.type === 'TryStatement') return child === parent.block && swallows(parent) ? 'wrapped' : undefined;
  if (parent.type !== 'CallExpression') return undefined;
  if (child === parent.callee) return swallows(parent) ? 'wrapped' : undefined;
  const tolerant = chainOf(parent).names.some((name) => TOLERATES.test(name) || swallowing.has(name));
  return tolerant ? 'wrapped' : undefined;
}

/** Nobody waits for the promise that `path` ends in. */
function isDropped(path: Node[]): boolean {
  const holder = path.findLast(({ type }) => /Statement$|^(Await|ArrowFunction)Expression$|Declarator$/.test(type));
  return holder?.type === 'ExpressionStatement';
}

/** `path` runs from the root down to an assertion. */
export function hindrancesOn(path: Node[], promised: boolean, helpers: Helpers): Hindrance[] {
  const found = path.slice(1).flatMap((child, index) => hindranceBy(path[index] as Node, child, helpers) ?? []);
  const later = path.findLastIndex((node) => isCall(node, /\.then$/));
  const signalsEnd = (): boolean => contains(path[later] as Node, (node) => /^(done|end)$/.test(nameOf(node) ?? ''));
  const dropped = (promised && isDropped(path)) || (later >= 0 && isDropped(path.slice(0, later)) && !signalsEnd());
  return dropped ? [...found, 'cut short'] : found;
}
