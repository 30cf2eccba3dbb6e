import type { Operator } from '../../src/workspace/operator.ts';
import { git, tempDir, writeFiles } from '../support/repository.ts';
import { withContext } from '../support/run.ts';

/** An operator with an empty cache, whose own npmrc has these lines. */
export function operatorWith(...npmrc: string[]): Partial<Operator> & { cacheDir: string } {
  const home = tempDir();
  writeFiles(home, { '.npmrc': ['fetch-retries=0', ...npmrc].join('\n') });
  return { cacheDir: tempDir(), registryVariables: { HOME: home } };
}

/** Installs the head, and runs a command there unless that failed. */
export function installHead(repo: string, operator: Partial<Operator>, command = ':') {
  return withContext(
    repo,
    async ({ workspace }) => {
      const { tree, failure } = await workspace.installed(git(repo, 'rev-parse', 'HEAD'));
      const result = failure ? undefined : await tree.run({ command, timeoutMs: 60_000, own: true });
      return { failure, output: result?.output.trim() };
    },
    operator,
  );
}
