import type { Node } from '@babel/types';
import { parseScript, walk } from '../../../syntax/parse.ts';
import { array, atom, callback, number, object, text, UNKNOWN, type Value } from '../probe.ts';
import { keyName, readValue } from './literals.ts';

/** Argument lists that a declaration allows. */
export interface Signature {
  /** As `calleeOf` names it. */
  callee: string;
  file: string;
  calls: Value[][];
}

/** Interfaces, aliases and enums by name. */
export type Declarations = Map<string, Node>;

const MAX_DEPTH = 4;
const MAX_SAMPLES = 60;
const SAMPLES: Record<string, Value[]> = {
  TSStringKeyword: [text('a b')],
  TSNumberKeyword: [number(2)],
  TSBooleanKeyword: [atom('boolean', 'true'), atom('boolean', 'false')],
  TSBigIntKeyword: [atom('bigint', '2n')],
  TSNullKeyword: [atom('null')],
  TSUndefinedKeyword: [atom('undefined')],
  Date: [atom('Date', "new Date('2024-02-29T12:00:00Z')")],
  RegExp: [atom('regexp', '/a/')],
  Buffer: [atom('Buffer.from', "Buffer.from('ab')")],
  Uint8Array: [atom('Uint8Array', 'new Uint8Array([1, 2])')],
};

interface Slot {
  name: string;
  optional: boolean;
  samples: Value[];
}

/** The required slots alone, and then with each other sample of each slot in turn. */
function combinations(slots: Slot[], positional: boolean): [string, Value][][] {
  const fill = (chosen?: Slot, sample?: Value): [string, Value][] =>
    slots
      .filter((slot, n) => !slot.optional || slot === chosen || (positional && n < slots.indexOf(chosen as Slot)))
      .map((slot) => [slot.name, (slot === chosen ? sample : slot.samples[0]) ?? UNKNOWN]);
  const others = slots.flatMap((slot) => slot.samples.slice(slot.optional ? 0 : 1).map((sample) => fill(slot, sample)));
  return [fill(), ...others].slice(0, MAX_SAMPLES);
}

function annotationOf(node: Node): Node | undefined {
  return (node as { typeAnnotation?: { typeAnnotation?: Node } }).typeAnnotation?.typeAnnotation;
}

function objectSamples(members: Node[], known: Declarations, depth: number): Value[] {
  const slots = members.flatMap((field): Slot[] => {
    if (field.type !== 'TSPropertySignature' && field.type !== 'TSMethodSignature') return [];
    const samples = field.type === 'TSMethodSignature' ? [UNKNOWN] : samplesOf(annotationOf(field), known, depth + 1);
    return [{ name: keyName(field.key) ?? '', optional: Boolean(field.optional), samples }];
  });
  return combinations(slots, false).map((entries) => object(...entries));
}

/** Values of a type. `any`, and whatever cannot be read, gives `unknown`, which makes no input plausible. */
function samplesOf(type: Node | null | undefined, known: Declarations, depth: number): Value[] {
  if (!type || depth > MAX_DEPTH) return [UNKNOWN];
  const inner = (child: Node | null | undefined): Value[] => samplesOf(child, known, depth + 1);
  const listOf = (item: Node | undefined): Value[] => inner(item).map((sample) => array(sample));
  switch (type.type) {
    case 'TSLiteralType': {
      const value = type.literal.type === 'BooleanLiteral' ? atom('boolean', `${type.literal.value}`) : UNKNOWN;
      return [type.literal.type === 'StringLiteral' ? { kind: 'string', text: type.literal.value, only: true } : value];
    }
    case 'TSUnionType':
      return type.types.flatMap(inner).slice(0, MAX_SAMPLES);
    case 'TSArrayType':
      return listOf(type.elementType);
    case 'TSParenthesizedType':
    case 'TSTypeAliasDeclaration':
      return inner(type.typeAnnotation);
    case 'TSTypeOperator':
      return type.operator === 'readonly' ? inner(type.typeAnnotation) : [UNKNOWN];
    case 'TSTypeLiteral':
      return objectSamples(type.members, known, depth);
    case 'TSInterfaceDeclaration':
      // What it inherits may be required.
      return type.extends?.length ? [UNKNOWN] : objectSamples(type.body.body, known, depth);
    case 'TSFunctionType':
      return [annotationOf(type)?.type === 'TSVoidKeyword' ? callback('(value) => {}') : UNKNOWN];
    case 'TSTypeReference': {
      const [name, first] = [keyName(type.typeName) ?? '', type.typeParameters?.params[0]];
      if (/^(Readonly)?Array$/.test(name)) return listOf(first);
      if (name === 'Readonly') return inner(first);
      if (known.has(name)) return samplesOf(known.get(name), known, depth + 0.5);
      return Object.hasOwn(SAMPLES, name) ? (SAMPLES[name] as Value[]) : [UNKNOWN];
    }
    default:
      return SAMPLES[type.type] ?? [UNKNOWN];
  }
}

/** The type that a `@param {string} name` comment gives, and whether it is optional. */
function documentedParameter(comments: string, name: string): { type?: Node; optional: boolean } {
  const tags = [...comments.matchAll(/@param +\{([^}\n]{1,200})\} +(\[?)([\w$.]+)/g)];
  const [, written = '', bracket] = tags.find((tag) => tag[3] === name) ?? [];
  const source = written.replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase()).replace(/=$/, '');
  const [alias] = (source && parseScript('type.ts', `type T = ${source}`)?.program.body) || [];
  return { type: alias, optional: Boolean(bracket) || written.endsWith('=') };
}

function slotOf(parameter: Node, comments: string, source: string, known: Declarations): Slot {
  const declared = parameter.type === 'TSParameterProperty' ? parameter.parameter : parameter;
  const [pattern, fallback] = declared.type === 'AssignmentPattern' ? [declared.left, declared.right] : [declared];
  const name = keyName(pattern) ?? '';
  const documented = documentedParameter(comments, name);
  const type = annotationOf(pattern) ?? documented.type;
  if (pattern.type === 'RestElement') {
    const samples = samplesOf(type, known, 0).map((list) => (list.kind === 'array' && list.items[0]) || UNKNOWN);
    return { name, optional: true, samples };
  }
  const samples = !type && fallback ? [readValue(fallback, source)] : samplesOf(type, known, 0);
  return { name, samples, optional: Boolean(fallback || documented.optional || Reflect.get(pattern, 'optional')) };
}

/** The callees that a function may be exported as. Private methods and inner functions have none. */
function calleesOf(node: Node, ancestors: Node[]): string[] {
  const outer = ancestors.slice(-3);
  const parent = ancestors.at(-1) as Node;
  const nameOf = (holder?: Node): string[] => {
    const name = holder && 'id' in holder && holder.id ? keyName(holder.id as Node) : undefined;
    return name ? [name] : [];
  };
  const asDefault = outer.some(({ type }) => type === 'ExportDefaultDeclaration') ? ['default'] : [];
  if ('key' in node) {
    if (/private|protected/.test(Reflect.get(node, 'accessibility'))) return [];
    const [owner, name] = [nameOf(ancestors.at(-2)), keyName(node.key as Node)];
    if (name === 'constructor') return [...owner, ...asDefault];
    return Reflect.get(node, 'static') ? owner.map((one) => `${one}.${name}`) : [`#${name}`];
  }
  if (parent.type === 'AssignmentExpression' && parent.left.type === 'MemberExpression') {
    const [name, owner] = [keyName(parent.left.property), parent.left.object];
    const isMethod = owner.type === 'MemberExpression' && keyName(owner.property) === 'prototype';
    return [isMethod ? `#${name}` : name === 'exports' ? 'default' : `${name}`];
  }
  return [...nameOf(parent.type === 'VariableDeclarator' ? parent : node), ...asDefault];
}

export function addDeclarations(program: Node, known: Declarations): void {
  walk(program, (node) => {
    if (node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration') {
      // Of two types with one name, either may be meant.
      known.set(node.id.name, known.has(node.id.name) ? { type: 'TSAnyKeyword' } : node);
    }
    return !/Function/.test(node.type);
  });
}

/** What the types, doc comments and default values of a file's functions allow. */
export function readSignatures(file: string, program: Node, source: string, known: Declarations): Signature[] {
  const signatures: Signature[] = [];
  walk(program, (node, ancestors) => {
    if (!/^((Arrow)?Function(Declaration|Expression)|ClassMethod|TSDeclare(Function|Method))$/.test(node.type))
      return true;
    const documented = [node, ...ancestors.slice(-3).reverse()].find((holder) => holder.leadingComments?.length);
    const comments = documented?.leadingComments?.at(-1)?.value ?? '';
    const parameters = (node as { params: Node[] }).params.filter((parameter) => keyName(parameter) !== 'this');
    const slots = parameters.map((parameter) => slotOf(parameter, comments, source, known));
    const calls = combinations(slots, true).map((entries) => entries.map(([, value]) => value));
    for (const callee of calleesOf(node, ancestors)) signatures.push({ callee, file, calls });
    // The module's name for its only export stands in `export default name` or `module.exports = name`.
    const name = 'id' in node && node.id ? keyName(node.id as Node) : undefined;
    const exported = ['export default ', 'export = ', 'module.exports = '].map((start) => `\n${start}${name};`);
    if (exported.some((line) => source.includes(line))) signatures.push({ callee: 'default', file, calls });
    return false;
  });
  return signatures;
}
