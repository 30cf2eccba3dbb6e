import type { Node } from '@babel/types';
import type { ChangedFile } from '../../freeze/diff.ts';
import { isFunction, nameOf } from '../../syntax/names.ts';
import type { Observation } from '../../verdict/evidence.ts';
import type { Sources } from './sources.ts';
import { chainOf, contains, declarationOf, identifiersIn } from './syntax/nodes.ts';
import type { Outline, WrittenTest } from './syntax/outline.ts';

const MAX_FINDINGS = 5;
/** A title that says that running is the whole point. */
const JUST_RUNS =
  /(\bnot|n't|never|without|\bno) (\w+ ){0,2}(throw|crash|fail|error|reject|hang|leak|warn|blow|break|exception)|\b(smoke|compiles?|type-?checks?|types?|typings?|loads?|renders?|resolves?|accepts?|allows?|tolerates?|survives?|set ?up|tear ?down|clean ?up)\b/i;
const ASSERTS_INDIRECTLY =
  /^(plan|assertions|hasAssertions|rejects|resolves|waitFor\w*|once|reject|mustCall|mustNotCall|fail|done)$/;
const NOT_RUN = /^(skip|todo|x(it|test)|failing|fails)$/;

function checksTypes(node: Node): boolean {
  const comments = [...(node.leadingComments ?? []), ...(node.trailingComments ?? [])];
  return (
    /^TS(Satisfies|TypeAlias|TypeAnnotation)/.test(node.type) ||
    comments.some(({ value }) => /@ts-expect-error|\$Expect/.test(value))
  );
}

function assertsNothing({ node, kind, title, assertions }: WrittenTest): boolean {
  const declaration = declarationOf(node);
  const body = declaration?.call.arguments.at(-1);
  if (kind !== 'test' || !declaration || !isFunction(body) || JUST_RUNS.test(title.join(' '))) return false;
  if (assertions.some(({ strength }) => strength !== 'empty') || declaration.names.some((name) => NOT_RUN.test(name)))
    return false;
  const given = new Set(body.params.flatMap((param) => [...identifiersIn(param)]));
  const handsOn = (inner: Node): boolean =>
    inner.type === 'CallExpression' &&
    inner.arguments.some(
      (value) => value.type === 'Identifier' && given.has(value.name) && /^(t|assert|done)$/.test(value.name),
    );
  const mayFail = (inner: Node): boolean =>
    inner.type === 'ThrowStatement' ||
    checksTypes(inner) ||
    handsOn(inner) ||
    ASSERTS_INDIRECTLY.test(nameOf(inner) ?? '') ||
    (inner.type === 'CallExpression' && chainOf(inner).names.some((name) => NOT_RUN.test(name) || name === 'test'));
  // In a callback, even `t.pass()` shows that the callback was called.
  const inCallback = assertions.length > 0 && contains(body.body, isFunction);
  return !inCallback && !contains(body.body, mayFail);
}

function assertsInHooks({ whole }: Outline): boolean {
  const isHook = (node: Node): boolean => node.type === 'CallExpression' && /^after/.test(nameOf(node.callee) ?? '');
  return contains(
    whole.node,
    (node) => isHook(node) && [...identifiersIn(node)].some((name) => /^(expect|assert|verify)/.test(name)),
  );
}

/** Advice on the tests that a change adds and that cannot fail but by a crash. */
export function emptyTests(files: ChangedFile[], { base, head }: Sources): Observation[] {
  const readable = files.filter(({ path }) => !/test-d|fixtures?\b|\.types?\./.test(path));
  const empty = readable.flatMap(({ path }) => {
    const outline = head.outline(path);
    const tests = outline?.tests.filter(assertsNothing) ?? [];
    return outline && tests.length > 0 && !assertsInHooks(outline) ? tests.map((test) => ({ path, test })) : [];
  });
  if (empty.length === 0) return [];
  const old = files.flatMap(({ basePath }) => base.outline(basePath)?.tests ?? []);
  const known = new Set(old.flatMap(({ title, body }) => [title.join('…'), body]));
  return empty
    .filter(({ test }) => !known.has(test.title.join('…')) && !known.has(test.body))
    .slice(0, MAX_FINDINGS)
    .map(({ path, test }) => ({
      rule: 'test-asserts-nothing',
      key: test.title.join('…'),
      effect: 'advice',
      path,
      line: test.node.loc?.start.line,
      message: `The new test "${test.title.join('…')}" asserts nothing that can fail.`,
      remedy: 'Assert the result. If it only has to run without an error, say so in its title.',
    }));
}
