import type { Context } from '../../context.ts';
import { runTests } from '../../runners/run-tests.ts';
import { instrument, type Mark, reachedMarks } from './instrument.ts';
import { changedScripts } from './targets.ts';

/** The changed statements of JavaScript and TypeScript that no test runs. It costs one more run of the tests. */
export async function untestedMarks({ frozen, workspace, progress, signal }: Context): Promise<Mark[]> {
  const scripts = changedScripts(frozen.files);
  const { files, marks } = instrument(
    scripts,
    await frozen.repo.readAll(
      frozen.head,
      scripts.map(({ path }) => path),
    ),
  );
  const command = (await workspace.commandsAt(frozen.head)).test;
  if (marks.length === 0 || !command) return marks;
  const { tree } = await workspace.built(frozen.head);
  progress('finding the changed lines that no test reaches');
  const reached = reachedMarks((await runTests(tree, command, { files, signal, background: true })).reports);
  return marks.filter((_, id) => !reached.has(id));
}
