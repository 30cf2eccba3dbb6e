import type { Node } from '@babel/types';
import { parseScript, walk } from '../../../syntax/parse.ts';
import { UNKNOWN, type Value } from '../probe.ts';
import { keyName, readValue } from './literals.ts';
import { annotationOf, combinations, type Declarations, named, type Slot, samplesOf } from './type-samples.ts';

/** Argument lists that a declaration allows. */
export interface Signature {
  /** As `calleeOf` names it. */
  callee: string;
  file: string;
  calls: Value[][];
}

const DECLARES_PARAMETERS =
  /^((Arrow)?Function(Declaration|Expression)|(Class|Object)Method|TSDeclare(Function|Method)|TSMethodSignature)$/;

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
  const isOptions = pattern.type === 'ObjectPattern' || (fallback?.type === 'ObjectExpression' && !type);
  return {
    name,
    samples: named(samples, isOptions ? 'options' : name),
    optional: Boolean(fallback || documented.optional || Reflect.get(pattern, 'optional')),
  };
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
    if (node.type === 'ObjectMethod' || node.type === 'TSMethodSignature') return [`#${name}`, `${name}`];
    if (name === 'constructor') return [...owner, ...asDefault];
    return Reflect.get(node, 'static') ? owner.map((one) => `${one}.${name}`) : [`#${name}`];
  }
  if (parent.type === 'ObjectProperty') return [`#${keyName(parent.key)}`, `${keyName(parent.key)}`];
  if (parent.type === 'AssignmentExpression' && parent.left.type === 'MemberExpression') {
    const [name, owner] = [keyName(parent.left.property), parent.left.object];
    const isMethod = owner.type === 'MemberExpression' && keyName(owner.property) === 'prototype';
    return [isMethod ? `#${name}` : name === 'exports' ? 'default' : `${name}`];
  }
  return [...nameOf(parent.type === 'VariableDeclarator' ? parent : node), ...asDefault];
}

/** What the types, doc comments and default values of a file's functions allow. */
export function readSignatures(file: string, program: Node, source: string, known: Declarations): Signature[] {
  const signatures: Signature[] = [];
  const onlyExport = /^(?:export default|export =|module\.exports =) ([\w$]+);?$/m.exec(source)?.[1];
  walk(program, (node, ancestors) => {
    if (!DECLARES_PARAMETERS.test(node.type)) return true;
    const documented = [node, ...ancestors.slice(-3).reverse()].find((holder) => holder.leadingComments?.length);
    const comments = documented?.leadingComments?.at(-1)?.value ?? '';
    const declared = node.type === 'TSMethodSignature' ? node.parameters : (node as { params: Node[] }).params;
    const parameters = declared.filter((parameter) => keyName(parameter) !== 'this');
    const slots = parameters.map((parameter) => slotOf(parameter, comments, source, known));
    const calls = combinations(slots, true).map((entries) => entries.map(([, value]) => value));
    for (const callee of calleesOf(node, ancestors)) signatures.push({ callee, file, calls });
    const name = 'id' in node && node.id ? keyName(node.id as Node) : undefined;
    if (name && name === onlyExport) signatures.push({ callee: 'default', file, calls });
    // A module may be wrapped in a function that is called at once.
    return /^(Call|Member)Expression$/.test(ancestors.at(-1)?.type ?? '') && ancestors.length < 6;
  });
  return signatures;
}
