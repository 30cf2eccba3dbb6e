import type { CallExpression, NewExpression, Node } from '@babel/types';
import { walk } from '../../../syntax/parse.ts';
import { keepSteps, needsOf, type Step, UNKNOWN, unknown, type Value } from '../probe.ts';
import { keyName, namesIn, readValue, unwrap } from './literals.ts';

/** A step whose module is known only by how the text names it. */
export interface WrittenStep extends Step {
  /** The import's specifier. Undefined where the path starts with a name that nothing declares, as in docs. */
  from?: string;
}

/** A call as someone wrote it, after the calls that lead up to it. */
export interface WrittenCall {
  steps: WrittenStep[];
  /** The text expects it to fail, so it shows no proper use. */
  refused: boolean;
  /** The result that the text gives for it. */
  stated?: Value;
}

type Meaning = Value | { kind: 'import'; from?: string; path: string[] };

const MAX_STEPS = 8;
const MAX_CALLS = 2000;
const EXPECTS_FAILURE = /throw|reject|\bcatch\b/i;
const ASSERTS_EQUAL = /^(assert|t)\.(is|(deep)?(strict)?equal)$/i;

function member(owner: Meaning, name: string | undefined): Meaning {
  if (name === undefined) return UNKNOWN;
  if (owner.kind === 'import' || owner.kind === 'result') return { ...owner, path: [...owner.path, name] };
  return (owner.kind === 'object' && owner.entries.find(([key]) => key === name)?.[1]) || UNKNOWN;
}

/** A step, what it needs, and the latest calls since `first` on the same object. */
function leadUp(steps: WrittenStep[], last: number, first: number): number[] {
  const rootOf = (index: number): number => {
    const on = steps[index]?.on;
    return on === undefined ? index : rootOf(on);
  };
  const kept = new Set<number>();
  const keep = (index: number): void => {
    if (kept.has(index)) return;
    kept.add(index);
    needsOf(steps[index] as Step).forEach(keep);
  };
  keep(last);
  const roots = new Set([...kept].map(rootOf));
  for (let index = last - 1; index >= Math.max(first, last - 50) && kept.size < MAX_STEPS; index--) {
    if (roots.has(rootOf(index))) keep(index);
  }
  return [...kept].sort((a, b) => a - b);
}

export interface Reading {
  /** Follow variables that hold data. Real code changes them in ways that reading cannot follow. */
  followData: boolean;
  /** The result that a comment after this statement gives. */
  statedAfter?(statement: Node): Value | undefined;
  /** What names mean so far, which the examples of one page share. */
  scope?: Map<string, Meaning>;
  /** The calls so far, likewise. */
  steps?: WrittenStep[];
}

/** Finds the calls of imported code in a script, by reading it from top to bottom. Nothing is run. */
export function readCalls(program: Node, source: string, reading: Reading): WrittenCall[] {
  const scope = reading.scope ?? new Map<string, Meaning>();
  const steps = reading.steps ?? [];
  const first = steps.length;
  const [refused, stated] = [new Set<number>(), new Map<number, Value>()];
  const results = new Map<Node, Meaning>();
  const codeOf = (node: Node): string => source.slice(Number(node.start), Number(node.end));

  function dataOf(node: Node): Value {
    return readValue(node, source, (other) => {
      const meaning = referenceOf(other);
      return meaning.kind === 'import' || meaning.kind === 'unknown' ? unknown(keyName(other)) : meaning;
    });
  }

  function called(node: CallExpression | NewExpression): Meaning {
    const [first] = node.arguments;
    if (/^(require|import)$/.test(codeOf(node.callee)) && first?.type === 'StringLiteral') {
      return { kind: 'import', from: first.value, path: [] };
    }
    const callee = referenceOf(node.callee);
    if ((callee.kind !== 'import' && callee.kind !== 'result') || steps.length >= MAX_CALLS) return UNKNOWN;
    const receiver = callee.kind === 'import' ? { from: callee.from } : { on: callee.step };
    const args = node.arguments.map(dataOf);
    steps.push({ ...receiver, path: callee.path, args, construct: node.type === 'NewExpression' || undefined });
    return { kind: 'result', step: steps.length - 1, path: [] };
  }

  function referenceOf(expression: Node): Meaning {
    const node = unwrap(expression);
    if (node.type === 'Identifier') return scope.get(node.name) ?? { kind: 'import', path: [node.name] };
    if (node.type === 'MemberExpression')
      return member(referenceOf(node.object), keyName(node.property, node.computed));
    if (node.type === 'AwaitExpression') {
      const meaning = referenceOf(node.argument);
      if (meaning.kind === 'result') Object.assign(steps[meaning.step] as Step, { awaited: true });
      return meaning;
    }
    if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return UNKNOWN;
    if (!results.has(node)) results.set(node, called(node));
    return results.get(node) as Meaning;
  }

  function bind(pattern: Node, init: Node | null | undefined): void {
    const data = init && reading.followData ? dataOf(init) : UNKNOWN;
    const meaning = init && data.kind === 'unknown' ? referenceOf(init) : data;
    for (const name of namesIn(pattern)) scope.set(name, pattern.type === 'Identifier' ? meaning : UNKNOWN);
    for (const field of pattern.type === 'ObjectPattern' ? pattern.properties : []) {
      if (field.type === 'ObjectProperty' && field.value.type === 'Identifier') {
        scope.set(field.value.name, member(meaning, keyName(field.key, field.computed)));
      }
    }
  }

  function state(expression: Node | undefined, value: Value | undefined): void {
    const logged = expression?.type === 'CallExpression' && codeOf(expression.callee) === 'console.log';
    const shown = logged ? expression.arguments[0] : expression;
    const meaning = shown && value && referenceOf(shown);
    if (value && meaning?.kind === 'result' && meaning.path.length === 0) stated.set(meaning.step, value);
  }

  function visit(node: Node, ancestors: Node[]): void {
    if (node.type === 'ImportDeclaration') {
      for (const name of node.specifiers) {
        const imported = name.type === 'ImportSpecifier' ? keyName(name.imported) : 'default';
        const path = name.type === 'ImportNamespaceSpecifier' ? [] : [imported ?? ''];
        scope.set(name.local.name, { kind: 'import', from: node.source.value, path });
      }
    } else if (node.type === 'VariableDeclarator') bind(node.id, node.init);
    else if (node.type === 'AssignmentExpression') {
      const [root = ''] = namesIn(node.left);
      if (node.left.type === 'Identifier') bind(node.left, node.operator === '=' ? node.right : undefined);
      else if (/^(object|array)$/.test(scope.get(root)?.kind ?? '')) scope.set(root, UNKNOWN);
    } else if (/Function|Method$|^ClassDeclaration$/.test(node.type)) {
      const { id, params = [] } = node as { id?: Node; params?: Node[] };
      for (const pattern of params) bind(pattern, undefined);
      if (id) bind(id, node.type === 'FunctionDeclaration' ? node : undefined);
    } else if (node.type === 'ExpressionStatement') state(node.expression, reading.statedAfter?.(node));
    else if (/^(Await|Call|New)Expression$/.test(node.type)) visitCall(node, ancestors);
  }

  function visitCall(node: Node, ancestors: Node[]): void {
    const meaning = referenceOf(node);
    if (node.type === 'CallExpression' && node.arguments[1] && ASSERTS_EQUAL.test(codeOf(node.callee))) {
      state(node.arguments[0], dataOf(node.arguments[1]));
    }
    const expectsFailure = (outer: Node): boolean =>
      outer.type === 'TryStatement' ||
      (outer.type === 'MemberExpression' && EXPECTS_FAILURE.test(keyName(outer.property) ?? '')) ||
      (outer.type === 'CallExpression' && EXPECTS_FAILURE.test(codeOf(outer.callee).slice(-30)));
    if (meaning.kind === 'result' && ancestors.some(expectsFailure)) refused.add(meaning.step);
  }

  walk(program, visit);
  return [...steps.keys()].slice(first).map((index) => {
    const kept = leadUp(steps, index, first);
    // An example that goes on from an earlier one may count on more of it than is kept.
    const standsAlone = kept.every((n) => n >= first);
    const result = standsAlone ? stated.get(index) : undefined;
    return { steps: keepSteps(steps, kept), refused: kept.some((n) => refused.has(n)), stated: result };
  });
}
