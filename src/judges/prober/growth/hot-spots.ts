import type { Node } from '@babel/types';
import { addedLines, type ChangedFile } from '../../../freeze/diff.ts';
import { enclosingName, isFunction } from '../../../syntax/names.ts';
import { parseScript, walk } from '../../../syntax/parse.ts';

/** A changed line whose cost may depend on the size of an input. */
export interface HotSpot {
  file: string;
  line: number;
  /** The names of the functions around it. */
  within: string[];
}

const LOOP = /^(For|While|DoWhile)\w*Statement$/;
const SCANS = /^(RegExpLiteral|SpreadElement|RestElement|ImportDeclaration)$/;
const BUILT_IN = new Set(
  `RegExp assign concat entries every exec filter find findIndex findLast findLastIndex flat flatMap forEach from
  fromEntries includes indexOf join keys lastIndexOf map match matchAll parse reduce reduceRight replace replaceAll
  reverse search shift slice some sort splice split stringify structuredClone substr substring test toReversed toSorted
  toSpliced require unshift values Map Set`.split(/\s+/),
);

function calleeName(node: Node | undefined): string | undefined {
  if (!node || !('callee' in node)) return undefined;
  const name = 'property' in node.callee ? node.callee.property : node.callee;
  return name.type === 'Identifier' ? name.name : undefined;
}

function functionNames(ancestors: Node[]): string[] {
  const names = ancestors.map((node, n) => (isFunction(node) ? (enclosingName(ancestors.slice(0, n + 1)) ?? '') : ''));
  return [...new Set(names)].filter(Boolean);
}

const repeats = (node: Node): boolean => LOOP.test(node.type) || BUILT_IN.has(calleeName(node) ?? '');

/** Changed lines with a loop, a regular expression, recursion, a built-in that scans or an import, or in a loop. */
export function hotSpotsOf(file: ChangedFile, source: string): HotSpot[] {
  const program = parseScript(file.path, source)?.program;
  const lines = addedLines(file);
  const gaps = new Set(file.hunks.filter(({ added }) => added.length === 0).map(({ headStart }) => headStart));
  const spots = new Map<number, HotSpot>();
  if (!program) return [];
  walk(program, (node, ancestors) => {
    const line = node.loc?.start.line ?? 0;
    if (spots.has(line) || !(lines.has(line) || gaps.has(line))) return;
    const within = functionNames(ancestors);
    const recurs = within.includes(calleeName(node) ?? '');
    if (recurs || SCANS.test(node.type) || repeats(node) || ancestors.some(repeats)) {
      spots.set(line, { file: file.path, line, within });
    }
  });
  return [...spots.values()];
}
