import type { Node } from '@babel/types';
import type MagicString from 'magic-string';
import { STEP } from '../../../runners/study/protocol.ts';
import { isFunction } from '../../../syntax/names.ts';
import type { Mutant } from './mutants.ts';

/** A mutant that is compiled in, and the site that switches it on. */
export type Woven = Mutant & { site: number };

/** Call it for outer code first. */
function wrap(code: MagicString, { start, end }: Node, before: string, after: string): void {
  code.appendRight(Number(start), before).prependLeft(Number(end), after);
}

function weaveMutant(code: MagicString, mutant: Woven, reach: string): void {
  const { node, parent, host, substitute, file } = mutant;
  const isOn = `${reach}(${mutant.site})`;
  if (node.type === 'SwitchCase') {
    code.appendLeft(Number(node.consequent[0]?.start), `if(${isOn})break;`);
  } else if (node.type !== 'BlockStatement') {
    // With `never`, what the file exports keeps its type.
    const other = /\.[cm]?tsx?$/.test(file) ? `(${substitute}) as never` : `(${substitute})`;
    wrap(code, host, `${mutant.startsStatement ? ';' : ''}(${isOn}?${other}:`, ')');
  } else if (isFunction(parent)) {
    const result = /\.[cm]?tsx?$/.test(file) ? ' undefined as never' : '';
    code.appendLeft(node.directives.at(-1)?.end ?? Number(node.start) + 1, `;if(${isOn})return${result};`);
  } else wrap(code, node, `{if(!${isOn})`, '}');
}

/** Compiles all of a file's mutants in, each behind its switch, and makes every loop count its turns. */
export function weaveMutants(code: MagicString, mutants: Woven[], loops: Node[], reach: string): void {
  const edits = [
    ...loops.map((host) => ({ host, apply: () => wrap(code, host, `{${reach}(${STEP});`, '}') })),
    ...mutants.map((mutant, n) => {
      const isFirst = mutants.findIndex(({ host }) => host.start === mutant.host.start) === n;
      const startsStatement = mutant.startsStatement && isFirst;
      return { host: mutant.host, apply: () => weaveMutant(code, { ...mutant, startsStatement }, reach) };
    }),
  ];
  edits.sort(({ host: a }, { host: b }) => Number(a.start) - Number(b.start) || Number(b.end) - Number(a.end));
  for (const { apply } of edits) apply();
}
