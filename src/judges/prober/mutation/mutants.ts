import type { File, Node } from '@babel/types';
import MagicString from 'magic-string';
import { addedLines, type ChangedFile } from '../../../freeze/diff.ts';
import { enclosingName, nameOf } from '../../../syntax/names.ts';
import { parseScript, walk } from '../../../syntax/parse.ts';
import { type Text, type Variant, variantsOf } from './mutators.ts';

/** A small fault in code that the change wrote. */
export interface Mutant extends Variant {
  file: string;
  line: number;
  /** The nearest function around it that has a name. */
  within: string;
  /** The code that it replaces, on one line. */
  original: string;
  node: Node;
  parent: Node;
  /** The node, or the optional chain that it is a link of. */
  host: Node;
  /** What stands for the host while the mutant is on. */
  substitute: string;
  /** A bracket put before the host would continue the statement above. */
  startsStatement: boolean;
}

export interface Mutable {
  mutants: Mutant[];
  /** The body of every loop in the file, since a mutant can make any of them endless. */
  loops: Node[];
}

const MAX_COPIED = 2000;
const NEVER_RUNS =
  /^(Import\w+|ExportAllDeclaration|ExportSpecifier|Decorator|TS(\w*Type\w+Declaration|TypeAnnotation|\w+Type|Type(Literal|Reference|ParameterInstantiation)|(Interface|Enum|ImportEquals)Declaration|Declare\w+)|TypeAnnotation|TypeAlias|Declare\w+)$/;
/** Tools read these from the text, without running it. */
const READ_AS_WRITTEN =
  /^(require(\.resolve)?|import|import\.meta\.\w+|Symbol|Object\.defineProperty(?=\((module\.)?exports\b))\(|^new URL\(.*import\.meta/;

function isOffLimits(node: Node, parent: Node | undefined, source: string): boolean {
  if (NEVER_RUNS.test(node.type) || ('declare' in node && node.declare)) return true;
  if (node.type === 'TSAsExpression') return /\bconst$/.test(source.slice(Number(node.end) - 6, Number(node.end)));
  if (node.type === 'CallExpression' || node.type === 'NewExpression') {
    return READ_AS_WRITTEN.test(source.slice(Number(node.start), Math.min(Number(node.end), Number(node.start) + 200)));
  }
  if (!parent || node.type !== 'StringLiteral') return false;
  const isKey = 'key' in parent && parent.key === node && !('computed' in parent && parent.computed);
  return (
    isKey || /^(JSXAttribute|ExportNamedDeclaration|ExportNamespaceSpecifier|TSModuleDeclaration)$/.test(parent.type)
  );
}

/** The node cannot be swapped, though its parts can. */
function isFixed(node: Node, parent: Node): boolean {
  if (parent.type === 'TaggedTemplateExpression') return true;
  if (parent.type === 'UnaryExpression') return parent.operator === 'delete';
  return (
    node.type === 'ObjectExpression' && parent.type === 'AssignmentExpression' && nameOf(parent.left) === 'exports'
  );
}

/** Brackets inside a chain would end what `?.` skips, and part a method from its object. */
function hostDepth(chain: Node[]): number {
  return chain.findLastIndex((node, depth) => {
    const outer = chain[depth - 1];
    const isLink = /^(Optional\w+|TSNonNull)Expression$/;
    return !(outer && isLink.test(node.type) && isLink.test(outer.type) && outer.start === node.start);
  });
}

function withoutComments(source: string, tree: File): string {
  const code = new MagicString(source);
  for (const { start, end } of tree.comments ?? []) {
    code.overwrite(Number(start), Number(end), source.slice(Number(start), Number(end)).replace(/[^\n]/g, ' '));
  }
  return code.toString();
}

/** Copies go on one line so that every line keeps its number. That is safe only without blocks and templates. */
function oneLine(code: string): string | undefined {
  if (code.length > MAX_COPIED || (/[\r\n]/.test(code) && /[`{]|\\[\r\n]/.test(code))) return undefined;
  return code
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .join(' ');
}

function startsStatement(chain: Node[], host: Node): boolean {
  const depth = chain.findLastIndex(({ type }) => type === 'ExpressionStatement');
  const isListed = /^(Program|BlockStatement|SwitchCase|StaticBlock|TSModuleBlock)$/.test(`${chain[depth - 1]?.type}`);
  return isListed && chain[depth]?.start === host.start;
}

/** The mutants of the nodes that lie wholly on changed lines, outer ones first. */
export function findMutants(file: ChangedFile, source: string): Mutable {
  const found: Mutable = { mutants: [], loops: [] };
  const tree = parseScript(file.path, source);
  if (!tree) return found;
  const [added, code] = [addedLines(file), withoutComments(source, tree)];
  const text: Text = (node, from = Number(node.start), to = Number(node.end)) => code.slice(from, to);

  walk(tree.program, (node, ancestors) => {
    const parent = ancestors.at(-1);
    if (isOffLimits(node, parent, source)) return false;
    if (/^(While|DoWhile|For|ForOf)Statement$/.test(node.type) && 'body' in node) found.loops.push(node.body as Node);
    const [line, last] = [node.loc?.start.line ?? 0, node.loc?.end.line ?? 0];
    for (let n = line; n <= last; n++) if (!added.has(n)) return true;
    const variants = parent ? variantsOf(node, parent, text) : [];
    if (!parent || variants.length === 0) return true;
    const chain = [...ancestors, node];
    const depth = hostDepth(chain);
    const host = chain[depth] as Node;
    if (isFixed(host, chain[depth - 1] as Node)) return true;
    const original = text(node).slice(0, MAX_COPIED).replace(/\s+/g, ' ');
    const place = { file: file.path, line, within: enclosingName(chain) ?? '', original, node, parent, host };
    for (const variant of variants) {
      const substitute = oneLine(variant.replacement + text(host, Number(node.end)));
      if (substitute === undefined) continue;
      found.mutants.push({ ...variant, ...place, substitute, startsStatement: startsStatement(chain, host) });
    }
    return true;
  });
  return found;
}
