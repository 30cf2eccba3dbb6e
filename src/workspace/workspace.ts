import path from 'node:path';
import type { Repository } from '../freeze/repository.ts';
import { memo } from '../memo.ts';
import type { Policy } from '../policy/schema.ts';
import type { Outcome, Sandbox } from '../sandbox/sandbox.ts';
import type { Cache } from './cache.ts';
import { checkOut } from './checkout.ts';
import { type Commands, detectCommands } from './commands.ts';
import { openInstaller } from './install/install.ts';
import { readProject } from './install/project.ts';
import type { Operator } from './operator.ts';
import type { Scratch } from './scratch.ts';
import type { Tree } from './tree.ts';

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
  /** The policy's commands, and for the rest those that this commit has. */
  commandsAt(commit: string): Promise<Commands>;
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
  const { repo, policy, sandbox, scratch, signal, environment } = settings;
  const projectAt = memo((commit: string) => readProject(repo, commit));
  const commandsAt = memo(async (commit: string) => detectCommands(repo, commit, policy, await projectAt(commit)));
  const install = openInstaller(settings);

  const source = memo(async (commit: string): Promise<string> => {
    const dir = path.join(await scratch.make(), 'repo');
    await checkOut(repo, commit, dir);
    return dir;
  });

  const installed = memo(async (commit: string): Promise<Installed> => {
    const [dir, project, commands] = await Promise.all([source(commit), projectAt(commit), commandsAt(commit)]);
    return install({ commit, project, source: dir, install: commands.install });
  });

  const built = memo(async (commit: string): Promise<Built> => {
    // This is the tip's command wherever the commit has the same script and package manager.
    const [{ tree, failure }, { build }] = await Promise.all([installed(commit), commandsAt(commit)]);
    if (failure || !build) return { tree };
    const { run: command, timeoutMs } = build;
    settings.progress(`Building (${command})`);
    const after = await tree.extend({ command, timeoutMs, own: true, signal });
    return { tree: after.tree, build: { ...after.result, command } };
  });

  const commands = await commandsAt(settings.tip);
  return { isolated: sandbox.isolated, commands, commandsAt, environment, source, installed, built };
}
