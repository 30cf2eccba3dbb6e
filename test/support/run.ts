import path from 'node:path';
import { execa } from 'execa';
import type { Context } from '../../src/context.ts';
import { type Change, freeze } from '../../src/freeze/freeze.ts';
import { contextFor, withRun } from '../../src/run.ts';
import type { Operator } from '../../src/workspace/operator.ts';

/** The cache is shared by the whole test run, so that fixtures with the same packages install once. */
export function operator(overrides: Partial<Operator> = {}): Operator {
  return { cacheDir: `${process.env.PAIR_VERIFY_CACHE}`, sandbox: true, variables: {}, toolCaches: [], ...overrides };
}

/** Freezes a repository from `pullRequest` and hands a real context to one stage, or to any other work. */
export function withContext<T>(
  change: string | Change,
  work: (context: Context) => Promise<T>,
  overrides: Partial<Operator> = {},
) {
  const given = typeof change === 'string' ? { repo: change } : change;
  return withRun(given.repo, { operator: operator(overrides) }, async (run) => {
    const frozen = await freeze(given, await run.scratch.make());
    return work(await contextFor(run, frozen));
  });
}

/** Runs a bundle built from the current source. Jest's `process.env` is a copy, so it is passed on by hand. */
export function runBundle(name: string, args: string[], env: Record<string, string | undefined> = {}, cwd?: string) {
  const bundle = path.join(`${process.env.PAIR_VERIFY_DIST}`, name);
  return execa(process.execPath, [bundle, ...args], {
    cwd,
    env: { ...process.env, ...env },
    extendEnv: false,
    reject: false,
  });
}

export function cli(args: string[], env?: Record<string, string | undefined>, cwd?: string) {
  return runBundle('cli.js', args, env, cwd);
}
