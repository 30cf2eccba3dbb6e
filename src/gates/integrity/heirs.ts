import type { Node } from '@babel/types';
import { memo } from '../../memo.ts';
import type { Case } from './cases.ts';
import { identifiersIn, literalsIn } from './syntax/nodes.ts';
import type { Shape } from './syntax/outline.ts';
import { countShared, groupBy, likeness, titleOf, wordsOf } from './words.ts';

/** Past this many new tests, a reworded test is looked for only in its own file. */
const MAX_COMPARED = 500;

function valuesOf({ node }: Shape): Set<string> {
  const code = node.type === 'CallExpression' ? [node.callee, ...node.arguments.slice(1)] : [node];
  return new Set(code.flatMap(literalsIn));
}

/** A subject with a value in it, such as `price(2)`, tells which test it belongs to. `result` does not. */
function subjectsOf(shape: Shape | undefined): string[] {
  return (shape?.assertions ?? []).map(({ subject }) => subject).filter((text) => /Call.*Literal/s.test(text));
}

/**
 * Finds the tests that carry on an old one whose name is gone: it was moved, reworded, split, merged or made a row.
 * `fresh` are the head's new and edited tests. `home` is the old test's file on the head.
 */
export function heirFinder(fresh: Case[], edited: Set<Case>): (old: Case, home: string) => Case[] {
  const unnamed = fresh.filter((test) => !edited.has(test));
  const byName = groupBy(unnamed, ({ result }) => result.name);
  const byTitle = groupBy(unnamed, ({ result }) => titleOf(result.name));
  const byBody = groupBy(unnamed, ({ shape }) => shape?.body ?? '');
  const byFile = groupBy(fresh, ({ file }) => file);
  const title = memo(({ result }: Case) => wordsOf(titleOf(result.name)));
  const values = memo(valuesOf);
  const rows = memo((table: Node) => new Set(literalsIn(table)));
  const code = memo((shape: Shape) => new Set([...identifiersIn(shape.node), ...valuesOf(shape)]));
  const subjects = memo((shape: Shape | undefined) => new Set(subjectsOf(shape)));

  function resembles(old: Case, next: Case, atHome: boolean): boolean {
    if (countShared(subjects(old.shape), subjects(next.shape)) > 0) return true;
    const titles = edited.has(next) ? 0 : likeness(title(old), title(next));
    if (!old.shape || !next.shape) return titles >= (atHome ? 0.3 : 0.6);
    const inputs = values(old.shape);
    const offered = next.shape.table ? rows(next.shape.table) : values(next.shape);
    const holdsValues = inputs.size > 1 && countShared(inputs, offered) === inputs.size;
    if (edited.has(next)) return holdsValues;
    const bodies = likeness(code(old.shape), code(next.shape));
    if (!atHome) return holdsValues || (titles >= 0.5 && bodies >= 0.5);
    const isPart = offered.size > 1 && countShared(offered, inputs) === offered.size;
    return holdsValues || isPart || titles >= 0.5 || bodies >= 0.85 || (titles >= 0.2 && bodies >= 0.6);
  }

  return (old, home) => {
    const { name, kind } = old.result;
    const named = kind === 'test' ? (byName.get(name) ?? byTitle.get(titleOf(name))) : undefined;
    const same = (old.shape && byBody.get(old.shape.body)) ?? named;
    if (same) return same;
    const near = fresh.length > MAX_COMPARED ? (byFile.get(home) ?? []) : fresh;
    return near.filter((next) => (kind !== 'test' && next.file === home) || resembles(old, next, next.file === home));
  };
}
