import { type Change, freeze } from './freeze/freeze.ts';
import { planFor } from './gates/commands/sides.ts';
import { contextFor, type RunOptions, withRun } from './run.ts';

/** Installs one commit and runs its commands, so that changes which start from it find both in the cache. */
export function warm(change: Pick<Change, 'repo' | 'remote'>, commit: string, options: RunOptions): Promise<void> {
  return withRun(change.repo, options, async (run) => {
    const frozen = await freeze(
      { ...change, base: commit, head: commit, title: '' },
      await run.scratch.make(),
      run.signal,
    );
    const context = await contextFor(run, frozen);
    if ((await context.runs.prepare(commit)).failure) return;
    for (const name of ['typecheck', 'lint', 'test'] as const) {
      const { own } = await planFor(context, name);
      if (own) await context.runs[name === 'test' ? 'tests' : 'plain'](own.head);
    }
  });
}
