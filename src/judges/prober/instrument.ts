import type { Node } from '@babel/types';
import MagicString from 'magic-string';
import { addedLines, type ChangedFile } from '../../freeze/diff.ts';
import { AGENT } from '../../runners/study/protocol.ts';
import { enclosingName, isFunction } from '../../syntax/names.ts';
import { parseScript, walk } from '../../syntax/parse.ts';
import { REACHED } from './protocol.ts';

/** A statement that the change wrote, that follows a deletion, or that uses a changed constant. */
export interface Mark {
  file: string;
  line: number;
  /** The nearest function around it that has a name. */
  within: string;
  /** Its changed lines. */
  code: string;
}

export interface Instrumented {
  /** To lay over the head. Every line keeps its number. */
  files: Record<string, string>;
  /** By id. */
  marks: Mark[];
}

/** More edits to a file. `reach` names its function that reports a site. True if there were any. */
export type Weave = (path: string, code: MagicString, reach: string) => boolean;

/** The sandbox's `$PAIR_VERIFY_INSIDE`, spelt out for a child process that was given no variables. */
const INSIDE = '/pair-verify/inside';
const RUNS = /^(?!Block|Empty|Labeled)\w+Statement$|^VariableDeclaration$/;

/**
 * Reports to the search, or else to a study's agent, which it starts where no runner has. It passes a type check, and
 * its name is its file's own, for scripts that share a scope.
 */
function recorder(name: string, typed: boolean): string {
  const any = typed ? ': any' : '';
  return `
function ${name}(id${any})${any} {
  var host${any} = globalThis;
  if (host.${REACHED}) return host.${REACHED}.add(id);
  if (!host.${AGENT} && host.process && host.process.getBuiltinModule) {
    var program = '${INSIDE}/study-stray.cjs';
    var agent = host.process.getBuiltinModule('module').createRequire(program)(program).open();
    Object.defineProperty(host, '${AGENT}', { value: agent, configurable: true });
  }
  return host.${AGENT} && host.${AGENT}.reach(id);
}
`;
}

function isMarkable(node: Node, parent: Node | undefined): boolean {
  if (parent?.type === 'ArrowFunctionExpression') return parent.body === node && node.type !== 'BlockStatement';
  if (!parent || parent.type === 'LabeledStatement' || !RUNS.test(node.type)) return false;
  return !(parent.type.startsWith('For') && 'body' in parent && parent.body !== node);
}

interface Site {
  node: Node;
  parent: Node;
  within: string;
}

/** The innermost statements that hold a changed token. A changed signature stands for its function's first statement. */
function findSites(program: Node, file: ChangedFile): Site[] {
  const lines = addedLines(file);
  const gaps = file.hunks.filter(({ added }) => added.length === 0).map(({ headStart }) => headStart);
  const constants = new Set<string>();
  const sites = new Map<Node, Site>();
  const inFunction = (ancestors: Node[]): boolean => ancestors.some(isFunction);

  function markAround(chain: Node[]): void {
    const at = chain.findLastIndex((node, n) => isMarkable(node, chain[n - 1]) || isFunction(node));
    const node = chain[at];
    if (node && isFunction(node) && 'body' in node) {
      const body = node.body as Node;
      const first = body.type === 'BlockStatement' ? body.body.find((child) => isMarkable(child, body)) : body;
      if (first)
        sites.set(first, { node: first, parent: first === body ? node : body, within: enclosingName(chain) ?? '' });
    } else if (node && inFunction(chain.slice(0, at))) {
      sites.set(node, { node, parent: chain[at - 1] as Node, within: enclosingName(chain) ?? '' });
    }
  }

  walk(program, (node, ancestors) => {
    const { start, end } = node.loc ?? { start: { line: 0 }, end: { line: 0 } };
    const chain = (): Node[] => [...ancestors, node];
    const followsGap = gaps.includes(start.line) || (node.type === 'BlockStatement' && gaps.includes(end.line));
    if (node.type === 'BlockStatement' ? !gaps.includes(end.line) : !lines.has(start.line) && !followsGap) return;
    markAround(chain());
    const holder = ancestors.findLast((outer) => outer.type === 'VariableDeclarator' || isFunction(outer));
    if (
      holder?.type === 'VariableDeclarator' &&
      holder.id.type === 'Identifier' &&
      !(holder.init && isFunction(holder.init))
    ) {
      if (!inFunction(ancestors)) constants.add(holder.id.name);
    }
  });
  // A constant is set once, as its module loads, so its uses stand for it.
  walk(program, (node, ancestors) => {
    if (node.type === 'Identifier' && constants.has(node.name)) markAround([...ancestors, node]);
  });
  return [...sites.values()].sort((a, b) => Number(a.node.start) - Number(b.node.start));
}

function insert(code: MagicString, { node, parent }: Site, call: string): void {
  const [start, end] = [Number(node.start), Number(node.end)];
  if (parent.type === 'ArrowFunctionExpression') code.appendRight(start, `(${call},`).prependLeft(end, ')');
  else if (/^(BlockStatement|SwitchCase|StaticBlock)$/.test(parent.type)) code.appendRight(start, `;${call};`);
  else code.appendRight(start, `{${call};`).prependLeft(end, '}');
}

/** Marks the changed statements of each file. `sources` holds the head's text by path. */
export function instrument(changed: ChangedFile[], sources: Map<string, string>, weave?: Weave): Instrumented {
  const result: Instrumented = { files: {}, marks: [] };
  for (const [index, file] of changed.entries()) {
    const source = sources.get(file.path) ?? '';
    const tree = parseScript(file.path, source);
    const sites = tree ? findSites(tree.program, file) : [];
    const code = new MagicString(source);
    const [name, lines, added] = [`__pairVerify${index}`, source.split('\n'), addedLines(file)];
    for (const site of sites) {
      const [first, last] = [site.node.loc?.start.line ?? 1, site.node.loc?.end.line ?? 1];
      const line = Array.from({ length: last - first + 1 }, (_, n) => first + n).find((n) => added.has(n)) ?? first;
      insert(code, site, `${name}(${result.marks.length})`);
      result.marks.push({ file: file.path, line, within: site.within, code: (lines[line - 1] ?? '').slice(0, 300) });
    }
    const isWoven = weave?.(file.path, code, name);
    if (sites.length === 0 && !isWoven) continue;
    // A test script may run a linter first.
    if (!source.startsWith('#!')) code.prepend('/* eslint-disable */');
    result.files[file.path] = code.append(recorder(name, /\.[cm]?tsx?$/.test(file.path))).toString();
  }
  return result;
}
