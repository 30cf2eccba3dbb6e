import type { Node } from '@babel/types';
import { walk } from '../../../syntax/parse.ts';
import { BOOLEANS, flatten, number, text, unknown, type Value } from '../probe.ts';
import { keyName, readValue } from './literals.ts';

/** The names of options, each with values to try. */
export type Options = Map<string, Value[]>;

const HOLDS_OPTIONS = /opt(ion)?s?$|conf(ig)?$|settings$|defaults$|^(cfg|flags)$/i;
const MAX_VALUES = 12;
const BY_TYPE = new Map([
  ['boolean', BOOLEANS],
  ['number', [number(1), number(3)]],
  ['string', [text('a')]],
  ['function', [unknown('function')]],
]);

function holdsOptions(node: Node | null | undefined): boolean {
  if (node?.type === 'LogicalExpression') return holdsOptions(node.left);
  const isField = node?.type === 'MemberExpression' || node?.type === 'OptionalMemberExpression';
  return HOLDS_OPTIONS.test((node && keyName(isField ? node.property : node)) ?? '');
}

export function addOption(options: Options, name: string | undefined, values: Value[]): void {
  if (!name || name.startsWith('_') || name in Object.prototype) return;
  const usable = values.filter((value) => flatten([value]).every(({ kind }) => kind !== 'result'));
  const both = usable.flatMap((value) => (value.kind === 'atom' && value.type === 'boolean' ? BOOLEANS : [value]));
  const all = new Map([...(options.get(name) ?? []), ...both].map((value) => [JSON.stringify(value), value]));
  options.set(name, [...all.values()].slice(0, MAX_VALUES));
}

/** What the code around a use of an option compares it with, or puts in its place. */
function valuesAround(use: Node, [grandparent, parent]: (Node | undefined)[], source: string): Value[] {
  const beside = (pair: Node | undefined, own: Node): Value[] =>
    pair && 'left' in pair && 'right' in pair ? [readValue(pair.left === own ? pair.right : pair.left, source)] : [];
  if (parent?.type === 'UnaryExpression' && parent.operator === 'typeof') {
    return beside(grandparent, parent).flatMap((name) => (name.kind === 'string' && BY_TYPE.get(name.text)) || []);
  }
  if (parent?.type === 'SwitchStatement')
    return parent.cases.flatMap(({ test }) => (test ? [readValue(test, source)] : []));
  if (parent?.type === 'CallExpression' && parent.callee === use) return [unknown('function')];
  const compared = beside(parent, use).filter(({ kind }) => kind !== 'unknown');
  return compared.length > 0 || !/^(If|Conditional|Unary|Logical)/.test(parent?.type ?? '') ? compared : BOOLEANS;
}

/** Finds the options that a script reads: `options.name`, a pattern that unpacks them, and an object of defaults. */
export function readOptions(program: Node, source: string, options: Options): void {
  const known = (node: Node): Value[] => [readValue(node, source)].filter(({ kind }) => kind !== 'unknown');
  walk(program, (node, ancestors) => {
    const parent = ancestors.at(-1) as { id?: Node; init?: Node; left?: Node; key?: Node; type: string } | undefined;
    if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') {
      if (!holdsOptions(node.object)) return;
      addOption(options, keyName(node.property, node.computed), valuesAround(node, ancestors.slice(-2), source));
    } else if (node.type === 'ObjectPattern' && (holdsOptions(parent?.init) || parent?.type === 'AssignmentPattern')) {
      for (const field of node.properties) {
        if (field.type !== 'ObjectProperty') continue;
        addOption(
          options,
          keyName(field.key),
          field.value.type === 'AssignmentPattern' ? known(field.value.right) : [],
        );
      }
    } else if (node.type === 'ObjectExpression') {
      const merged = node.properties.some((field) => field.type === 'SpreadElement' && holdsOptions(field.argument));
      const passed =
        parent?.type === 'CallExpression' && (parent as Node & { arguments: Node[] }).arguments.some(holdsOptions);
      if (!merged && !passed && !holdsOptions(parent?.id ?? parent?.left ?? parent?.key)) return;
      for (const field of node.properties) {
        if (field.type === 'ObjectProperty') addOption(options, keyName(field.key, field.computed), known(field.value));
      }
    }
  });
}
