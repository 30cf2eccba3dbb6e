import type { Node, TryStatement } from '@babel/types';
import { enclosingName, isFunction, nameOf } from '../../../syntax/names.ts';
import { walk } from '../../../syntax/parse.ts';
import { placeOf, type Rule, type Site, textOf } from '../rule.ts';

/** Housekeeping, which fails when it is already done. */
const HOUSEKEEPING =
  /\b(close|cancel|abort|destroy|dispose|kill|terminate|disconnect|end|release|unlink|rm|rmdir|mkdir)(Sync|Lock)?\(/;
const IGNORED_NAME = /^(_|ignore)/i;

function isSilent(body: Node): boolean {
  if (body.type === 'BlockStatement') return body.body.length === 0;
  return nameOf(body) === 'undefined';
}

/** An attempt that returns or assigns its result has a fallback: the code after it, or the earlier value. */
function hasFallback(attempt: TryStatement, parent: Node | undefined): boolean {
  const { block } = attempt;
  const last = block.body.at(-1);
  if (last?.type === 'ExpressionStatement') return last.expression.type === 'AssignmentExpression';
  let returns = false;
  walk(block, (node) => {
    returns ||= node.type === 'ReturnStatement';
    return !isFunction(node);
  });
  return returns && parent?.type === 'BlockStatement' && parent.body.at(-1) !== attempt;
}

/** The handler that drops errors and the code that it guards, if the node is such a pair. */
function silentHandler(node: Node, parent: Node | undefined): { handler: Node; guarded: Node } | undefined {
  if (node.type === 'TryStatement' && node.handler && isSilent(node.handler.body)) {
    const { handler, block } = node;
    if (IGNORED_NAME.test(nameOf(handler.param) ?? '') || hasFallback(node, parent)) return undefined;
    return { handler, guarded: block };
  }
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const [handler] = node.arguments;
  if (nameOf(node.callee) !== 'catch' || !isFunction(handler) || !isSilent(handler.body)) return undefined;
  const statement = parent?.type === 'ExpressionStatement' || parent?.type === 'AwaitExpression';
  // A handler on a stored promise only marks it as handled: whoever awaits it still gets the error.
  const stored = node.callee.object.type !== 'CallExpression';
  const wantsValue = handler.body.type !== 'BlockStatement';
  return statement && !stored && !wantsValue ? { handler, guarded: node.callee.object } : undefined;
}

export const errorSwallowed: Rule = {
  id: 'error-swallowed',
  remedy: 'Handle or rethrow the error, or say in a comment why it is safe to ignore.',
  find(script) {
    const sites: Site[] = [];
    const commented = new Set(script.ast.comments?.map(({ loc }) => loc?.end.line));
    walk(script.ast, (node, ancestors) => {
      const found = silentHandler(node, ancestors.at(-1));
      if (!found) return;
      const place = placeOf(script, found.handler);
      const handlerLines = Array.from({ length: place.endLine - place.line + 1 }, (_, n) => place.line + n);
      if ([placeOf(script, node).line - 1, ...handlerLines].some((line) => commented.has(line))) return;
      const guarded = textOf(script, found.guarded);
      if (HOUSEKEEPING.test(guarded) && guarded.split('\n').length <= 3) return;
      const name = enclosingName(ancestors) ?? 'Top-level code';
      sites.push({
        ...place,
        key: name,
        fingerprint: guarded.replace(/[\s;'"]/g, ''),
        message: `${name} in ${script.path} catches every error and drops it, with no comment to say why.`,
      });
    });
    return sites;
  },
};
