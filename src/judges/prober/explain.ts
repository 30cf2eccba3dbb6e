import type { Context } from '../../context.ts';
import { isScript, isTest } from '../../freeze/file-kinds.ts';
import { runTests } from '../../runners/run-tests.ts';
import type { Tree } from '../../workspace/tree.ts';
import { type Instrumented, reachedMarks } from './instrument.ts';

const COMMON =
  /^(the|and|for|with|when|that|this|not|are|from|now|add|fix|feat|use|new|const|let|var|return|function|else|true|false|null|undefin|typeof|default|valu|test|chang)$/;

/** The stems of the words in prose or code, with names split at their capitals. */
export function wordsOf(text: string): Set<string> {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const stems = words.map((word) => word.toLowerCase().replace(/(?<=...)(ing|ed|es|e|s)$/, ''));
  return new Set(stems.filter((stem) => stem.length >= 3 && !COMMON.test(stem)));
}

/** Prose says "slugs" where the code says `slugify`. */
export function isSameWord(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a)));
}

/** The marks that the change's new and updated tests run. None, unless those tests pass. */
export async function marksUnderTest(
  context: Context,
  head: Tree,
  { files, marks }: Instrumented,
): Promise<Set<number>> {
  const { frozen, workspace, signal } = context;
  const only = frozen.files
    .filter(({ path, status, hunks }) => isTest(path) && isScript(path) && status !== 'deleted' && hunks.length > 0)
    .map(({ path }) => path);
  if (only.length === 0 || marks.length === 0 || !workspace.commands.test) return new Set();
  context.progress("finding the changed lines that the change's tests reach");
  const { run, reports } = await runTests(head, workspace.commands.test, { only, files, signal, background: true });
  const own = run.tests.filter(({ file }) => only.includes(file));
  const passed = run.exitCode === 0 || (own.length > 0 && own.every(({ status }) => status !== 'failed'));
  return passed ? reachedMarks(reports) : new Set();
}
