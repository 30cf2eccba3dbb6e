import type { Node } from '@babel/types';
import { walk } from '../../../syntax/parse.ts';
import { array, atom, BOOLEANS, number, object, text, UNKNOWN, unknown, type Value } from '../probe.ts';
import { keyName, readValue } from './literals.ts';

/** Interfaces, aliases and enums by name. */
export type Declarations = Map<string, Node>;

const MAX_DEPTH = 4;
const MAX_SAMPLES = 60;
const SAMPLES: Record<string, Value[]> = {
  TSStringKeyword: [text('a b')],
  TSNumberKeyword: [number(2)],
  TSBooleanKeyword: BOOLEANS,
  TSBigIntKeyword: [atom('bigint', '2n')],
  TSNullKeyword: [atom('null')],
  TSUndefinedKeyword: [atom('undefined')],
  TSObjectKeyword: [unknown('object')],
  Function: [unknown('function')],
  URL: [atom('URL', "new URL('https://example.com/a?b=1')")],
  Date: [atom('Date', "new Date('2024-02-29T12:00:00Z')")],
  RegExp: [atom('regexp', '/a/')],
  Buffer: [atom('Buffer.from', "Buffer.from('ab')")],
  Uint8Array: [atom('Uint8Array', 'new Uint8Array([1, 2])')],
};

export interface Slot {
  name: string;
  optional: boolean;
  samples: Value[];
}

/** The required slots alone, and then with each other sample of each slot in turn, first samples first. */
export function combinations(slots: Slot[], positional: boolean): [string, Value][][] {
  const fill = (chosen?: Slot, sample?: Value): [string, Value][] =>
    slots
      .filter((slot, n) => !slot.optional || slot === chosen || (positional && n < slots.indexOf(chosen as Slot)))
      .map((slot) => [slot.name, (slot === chosen ? sample : slot.samples[0]) ?? UNKNOWN]);
  return [
    fill(),
    ...slots
      .flatMap((slot) => slot.samples.slice(slot.optional ? 0 : 1).map((sample, turn) => ({ slot, sample, turn })))
      .sort((a, b) => a.turn - b.turn)
      .slice(0, MAX_SAMPLES)
      .map(({ slot, sample }) => fill(slot, sample)),
  ];
}

export function annotationOf(node: Node): Node | undefined {
  return (node as { typeAnnotation?: { typeAnnotation?: Node } }).typeAnnotation?.typeAnnotation;
}

/** The fields of an object type, with those that it inherits. Undefined where some cannot be read. */
function membersOf(type: Node | undefined, known: Declarations, depth: number): Node[] | undefined {
  if (!type || depth > 2 * MAX_DEPTH) return undefined;
  const joined = (parts: (Node | undefined)[], own: Node[] = []): Node[] | undefined => {
    const lists = parts.map((part) => membersOf(part, known, depth + 1));
    return lists.every((list) => list !== undefined) ? [...own, ...lists.flat()] : undefined;
  };
  if (type.type === 'TSTypeLiteral') return type.members;
  if (type.type === 'TSInterfaceDeclaration') return joined(type.extends ?? [], type.body.body);
  if (type.type === 'TSIntersectionType') return joined(type.types);
  if (type.type === 'TSTypeAliasDeclaration') return joined([type.typeAnnotation]);
  if (type.type === 'TSExpressionWithTypeArguments') return joined([known.get(lastName(type.expression))]);
  return type.type === 'TSTypeReference' ? joined([known.get(lastName(type.typeName))]) : undefined;
}

function lastName(name: Node): string {
  return keyName(name.type === 'TSQualifiedName' ? name.right : name) ?? '';
}

function objectSamples(type: Node | undefined, known: Declarations, depth: number, partial = false): Value[] {
  const members = membersOf(type, known, 0);
  if (!members || members.some((member) => /CallSignature|Index/.test(member.type))) return [unknown('object')];
  const slots = members.flatMap((field): Slot[] => {
    if (field.type !== 'TSPropertySignature' && field.type !== 'TSMethodSignature') return [];
    const name = keyName(field.key) ?? '';
    const samples =
      field.type === 'TSMethodSignature' ? [unknown('function')] : samplesOf(annotationOf(field), known, depth + 1);
    return [{ name, optional: partial || Boolean(field.optional), samples: named(samples, name) }];
  });
  const distinct = slots.filter(({ name }, n) => slots.findIndex((other) => other.name === name) === n);
  return combinations(distinct, false).map((entries) => object(...entries));
}

/** Where the type says nothing, the name may. */
export function named(samples: Value[], name: string): Value[] {
  return samples.map((sample) => (sample.kind === 'unknown' && !sample.hint ? unknown(name) : sample));
}

function functionSample(type: Node & { parameters: Node[] }): Value {
  const names = type.parameters
    .map((parameter, n) => keyName(parameter) ?? `value${n + 1}`)
    .filter((name) => name !== 'this');
  if (annotationOf(type)?.type !== 'TSVoidKeyword' || /^(cb|callback|done|next)$/.test(names.at(-1) ?? '')) {
    return unknown('function');
  }
  return { kind: 'callback', code: `(${names.join(', ')}) => {}` };
}

function referenceSamples(name: string, first: Node | undefined, known: Declarations, depth: number): Value[] {
  if (/^((Readonly)?Array|Iterable|ArrayLike)$/.test(name))
    return samplesOf(first, known, depth + 1).map((item) => array(item));
  if (name === 'Readonly') return samplesOf(first, known, depth + 0.5);
  if (name === 'Partial') return objectSamples(first, known, depth, true);
  if (name === 'Record') return [unknown('object')];
  if (known.has(name)) return samplesOf(known.get(name), known, depth + 0.5);
  return Object.hasOwn(SAMPLES, name) ? (SAMPLES[name] as Value[]) : [UNKNOWN];
}

/** Values of a type. `any`, and whatever cannot be read, gives `unknown`, which makes no input plausible. */
export function samplesOf(type: Node | null | undefined, known: Declarations, depth: number): Value[] {
  if (!type || depth > MAX_DEPTH) return [UNKNOWN];
  const inner = (child: Node | null | undefined): Value[] => samplesOf(child, known, depth + 0.5);
  switch (type.type) {
    case 'TSLiteralType': {
      const value = readValue(type.literal.type === 'BooleanLiteral' ? type : type.literal, '');
      if (type.literal.type === 'BooleanLiteral') return [atom('boolean', `${type.literal.value}`)];
      // Another number would fit the shape of this one, but not the type.
      return [
        value.kind === 'string'
          ? { ...value, only: true }
          : value.kind === 'number'
            ? atom('literal', `${value.number}`)
            : UNKNOWN,
      ];
    }
    case 'TSUnionType':
      return type.types.flatMap(inner).slice(0, MAX_SAMPLES);
    case 'TSArrayType':
      return referenceSamples('Array', type.elementType, known, depth);
    case 'TSTupleType':
      return [
        array(...type.elementTypes.map((item) => inner('elementType' in item ? item.elementType : item)[0] ?? UNKNOWN)),
      ];
    case 'TSParenthesizedType':
    case 'TSTypeAliasDeclaration':
      return inner(type.typeAnnotation);
    case 'TSTypeOperator':
      return type.operator === 'readonly' ? inner(type.typeAnnotation) : [UNKNOWN];
    case 'TSTypeLiteral':
    case 'TSInterfaceDeclaration':
    case 'TSIntersectionType':
      return objectSamples(type, known, depth);
    case 'TSFunctionType':
      return [functionSample(type)];
    case 'TSTypeReference':
      return referenceSamples(lastName(type.typeName), type.typeParameters?.params[0], known, depth);
    default:
      return SAMPLES[type.type] ?? [UNKNOWN];
  }
}

export function addDeclarations(
  program: Node,
  source: string,
  known: Declarations,
  written: Map<string, string>,
): void {
  walk(program, (node) => {
    if (node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration') {
      const { name } = node.id;
      const code = source.slice(Number(node.id.end), Number(node.end)).replace(/\/\*.*?(\*\/|$)|[\s;,'"]/gs, '');
      // Each build has a copy of a type. But of two different types with one name, either may be meant.
      known.set(name, (written.get(name) ?? code) === code ? node : { type: 'TSAnyKeyword' });
      written.set(name, known.get(name) === node ? code : '');
    }
    return !/Function/.test(node.type);
  });
}
