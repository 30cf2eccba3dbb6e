import path from 'node:path';
import type { Repository } from '../freeze/repository.ts';
import { memo } from '../memo.ts';
import type { Policy } from '../policy/schema.ts';
import type { Outcome, Sandbox } from '../sandbox/sandbox.ts';
import type { Cache } from './cache.ts';
import { checkOut } from './checkout.ts';
import { type Commands, detectCommands } from './commands.ts';
import type { Operator } from './operator.ts';
import type { Scratch } from './scratch.ts';
import { openTree, type Tree } from './tree.ts';

/** A commit with its packages installed. */
export interface Installed {
  tree: Tree;
  /** The step that failed, if one did. The tree then has the source and whatever came before that step. */
  failure?: Outcome & { command: string };
}

export interface Built {
  /** With what the build wrote, even if it failed. */
  tree: Tree;
  /** Undefined where there is no build command, or the install failed. */
  build?: Outcome & { command: string };
}

/** Prepares each commit once for a run, however many gates and judges ask. */
export interface Workspace {
  /** False under `--no-sandbox`, where only jobs marked `own` may run. */
  isolated: boolean;
  /** The commands of the base branch's tip, which judge the change. */
  commands: Commands;
  /** All that a command's result depends on besides the commit. It belongs in the key of every cached result. */
  environment: string;
  /** A host folder with the commit's files. Never write to it, or run anything in it. */
  source(commit: string): Promise<string>;
  installed(commit: string): Promise<Installed>;
  built(commit: string): Promise<Built>;
}

export interface WorkspaceSettings {
  repo: Repository;
  /** The commit that supplies the commands. */
  tip: string;
  policy: Policy;
  operator: Operator;
  environment: string;
  sandbox: Sandbox;
  cache: Cache;
  scratch: Scratch;
  progress(activity: string): void;
  signal: AbortSignal;
}

export async function openWorkspace(settings: WorkspaceSettings): Promise<Workspace> {
  const { repo, policy, operator, sandbox, scratch, signal } = settings;
  const commands = await detectCommands(repo, settings.tip, policy);
  const env = Object.fromEntries(
    Object.entries(operator.variables).filter(([name]) => policy.sandbox.env.includes(name)),
  );

  const source = memo(async (commit: string): Promise<string> => {
    const dir = path.join(await scratch.make(), 'repo');
    await checkOut(repo, commit, dir);
    return dir;
  });

  const installed = memo(async (commit: string): Promise<Installed> => {
    const layers = [path.dirname(await source(commit))];
    const allowed = { network: policy.sandbox.network, env };
    return { tree: openTree(layers, { sandbox, scratch, prelude: '', setup: policy.sandbox.setup, allowed }) };
  });

  const built = memo(async (commit: string): Promise<Built> => {
    const { tree, failure } = await installed(commit);
    if (failure || !commands.build) return { tree };
    const { run: command, timeoutMs } = commands.build;
    const after = await tree.extend({ command, timeoutMs, own: true, signal });
    return { tree: after.tree, build: { ...after.result, command } };
  });

  return { isolated: sandbox.isolated, commands, environment: settings.environment, source, installed, built };
}
