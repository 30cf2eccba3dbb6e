import { digestOf } from '../digest.ts';
import type { TestRun } from '../runners/results.ts';
import { runTests } from '../runners/run-tests.ts';
import type { Outcome } from '../sandbox/sandbox.ts';
import type { Cache } from '../workspace/cache.ts';
import type { Command } from '../workspace/commands.ts';
import type { Built, Installed, Workspace } from '../workspace/workspace.ts';
import { lackIn } from './commands/lack.ts';

/** One of the repository's commands on one commit. */
export interface Invocation {
  commit: string;
  command: Command;
  /** Laid over the commit first. */
  files?: Record<string, string | null>;
  /** For tests: only these files need run. */
  only?: string[];
  /** Asks for another run of the same thing. The first is 0. */
  repeat?: number;
}

export type Preparation = Pick<Installed, 'failure'> & Pick<Built, 'build'>;

/** Runs the repository's commands for all gates. Nothing runs twice, in this run or a later one, unless asked to. */
export interface Runs {
  /** How installing and building went. */
  prepare(commit: string): Promise<Preparation>;
  tests(invocation: Invocation): Promise<TestRun>;
  plain(invocation: Invocation): Promise<Outcome>;
}

interface Surroundings {
  workspace: Workspace;
  cache: Cache;
  progress(activity: string): void;
  signal: AbortSignal;
  /** Tests yield the processor to every other job. */
  background?: boolean;
}

/** A failure that says more about this machine than about the commit may be gone next time, so it is not kept. */
function isLasting({ exitCode, timedOut, output }: Outcome): boolean {
  return exitCode === 0 || (!timedOut && !lackIn(output));
}

function hasLastingResults(run: TestRun): boolean {
  const lacking = run.tests.some(({ message }) => message && lackIn(message));
  return isLasting(run) && !lacking && (run.exitCode === 0 || run.tests.some(({ status }) => status === 'passed'));
}

export function openRuns({ workspace, cache, progress, signal, background }: Surroundings): Runs {
  const started = new Map<string, Promise<unknown>>();

  function once<Result>(
    question: unknown,
    run: () => Promise<Result>,
    keep: (result: Result) => boolean,
  ): Promise<Result> {
    const key = digestOf([workspace.environment, workspace.commands, question]);
    async function recallOrRun(): Promise<Result> {
      const known = await cache.get<Result>('runs', key);
      if (known) return known;
      const result = await run();
      if (keep(result)) await cache.set('runs', key, result);
      return result;
    }
    if (!started.has(key)) started.set(key, recallOrRun());
    return started.get(key) as Promise<Result>;
  }

  function invoke<Result>(
    kind: string,
    { commit, command, files = {}, only, repeat = 0 }: Invocation,
    run: (built: Built) => Promise<Result>,
    keep: (result: Result) => boolean,
  ): Promise<Result> {
    async function start(): Promise<Result> {
      const built = await workspace.built(commit);
      progress(`running ${command.run} on ${commit.slice(0, 7)}${repeat > 0 ? ' again' : ''}`);
      return run(built);
    }
    return once([kind, commit, command, files, only, repeat], start, keep);
  }

  async function prepare(commit: string): Promise<Preparation> {
    const { failure } = await workspace.installed(commit);
    return { failure, build: (await workspace.built(commit)).build };
  }

  return {
    prepare: (commit) =>
      once(
        ['prepare', commit],
        () => prepare(commit),
        ({ failure, build }) => !failure && (!build || isLasting(build)),
      ),
    tests(invocation) {
      const { command, files, only } = invocation;
      const run = async ({ tree }: Built): Promise<TestRun> =>
        (await runTests(tree, command, { files, only, signal, background })).run;
      return invoke('tests', invocation, run, hasLastingResults);
    },
    plain(invocation) {
      const { command, files } = invocation;
      async function run({ tree }: Built): Promise<Outcome> {
        const job = { command: command.run, timeoutMs: command.timeoutMs, files, own: true, signal };
        const { exitCode, timedOut, output, wallMs } = await tree.run(job);
        return { exitCode, timedOut, output, wallMs };
      }
      return invoke('plain', invocation, run, isLasting);
    },
  };
}
