import type { BlockStatement, Node, Statement } from '@babel/types';
import { enclosingName, isFunction, nameOf } from '../../../syntax/names.ts';
import { walk } from '../../../syntax/parse.ts';
import { placeOf, type Rule, type Script, type Site, textOf } from '../rule.ts';

interface Stub extends Site {
  /** The class whose method it is. A subclass makes it an abstract method. */
  owner?: string;
}

const UNFINISHED = /not[ _-]?(yet[ _-]?)?implemented|unimplemented|implement me|['"`](todo|fixme|stub)\b/i;
const MARKER = /^\W*(todo|fixme|stub|placeholder|not (yet )?implemented)\b/i;
const DELIBERATE =
  /abstract|subclass|overrid|derived|must (be )?implement|(un|not )supported|implemented (in|on|for|by)\b/i;
const BASE_CLASS = /^(Abstract|Base|Mock|Fake|Stub|Noop)|(Base|Interface)$/;

function returnsConstant(statement: Statement): boolean {
  if (statement.type !== 'ReturnStatement') return false;
  const value = statement.argument;
  if (value?.type === 'ArrayExpression') return value.elements.length === 0;
  if (value?.type === 'ObjectExpression') return value.properties.length === 0;
  return !value || /^(Null|Boolean|Numeric|String)Literal$/.test(value.type) || nameOf(value) === 'undefined';
}

function symptomOf(script: Script, { body, innerComments }: BlockStatement): string | undefined {
  const [only, second] = body;
  if (second) return undefined;
  if (only?.type === 'ThrowStatement') {
    return UNFINISHED.test(textOf(script, only)) ? 'only throws that it is not implemented' : undefined;
  }
  const comments = [innerComments, only?.leadingComments, only?.trailingComments].flatMap((list) => list ?? []);
  if (!comments.some(({ value }) => MARKER.test(value))) return undefined;
  if (!only) return 'is empty but for a note that it is unfinished';
  return returnsConstant(only) ? 'returns a constant beside a note that it is unfinished' : undefined;
}

function isDeliberate(script: Script, method: Node, body: Node, owner: Node | undefined): boolean {
  const said = [textOf(script, body), ...(method.leadingComments ?? []).map(({ value }) => value)];
  if (said.some((text) => DELIBERATE.test(text))) return true;
  return owner?.type === 'ClassDeclaration' && (owner.abstract === true || BASE_CLASS.test(owner.id?.name ?? ''));
}

export const stubLeft: Rule<Stub> = {
  id: 'stub-left',
  remedy: 'Finish the function, or leave it out of this change.',
  find(script) {
    const stubs: Stub[] = [];
    walk(script.ast, (node, ancestors) => {
      if (!isFunction(node) || node.body.type !== 'BlockStatement') return;
      const symptom = symptomOf(script, node.body);
      const owner = ancestors.at(-2);
      if (!symptom || isDeliberate(script, node, node.body, owner)) return;
      const name = enclosingName([...ancestors, node]) ?? 'A function';
      // A helper such as `notImplemented()` exists in order to throw.
      if (UNFINISHED.test(name)) return;
      stubs.push({
        ...placeOf(script, node.body),
        key: name,
        message: `${name} in ${script.path} ${symptom}.`,
        owner: owner?.type === 'ClassDeclaration' ? owner.id?.name : undefined,
      });
    });
    return stubs;
  },
  async confirm(stubs, { repo, head }) {
    const phrases = new Set(stubs.flatMap(({ owner }) => (owner ? [`extends ${owner}`] : [])));
    const lines = await repo.search(head, [...phrases], { wholeWords: true });
    const extended = new Set(lines.flatMap(({ text }) => text.match(/(?<=extends )[\w$]+/g) ?? []));
    return stubs.filter(({ owner }) => !extended.has(owner ?? ''));
  },
};
