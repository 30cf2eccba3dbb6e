import type { Repository } from '../freeze/repository.ts';
import type { Policy } from '../policy/schema.ts';

export const COMMAND_NAMES = ['install', 'build', 'typecheck', 'lint', 'test'] as const;
export type CommandName = (typeof COMMAND_NAMES)[number];

export interface Command {
  /** For the shell, as a person would type it: `npm test`. */
  run: string;
  timeoutMs: number;
  /** Patterns of the JUnit XML files that it writes. */
  junit: string[];
}

/** `install` is a step after the Node packages are installed, as for another language. It has network. */
export type Commands = Partial<Record<CommandName, Command>>;

/** The policy's commands, and for the rest those that `commit` has. */
export async function detectCommands(repo: Repository, commit: string, policy: Policy): Promise<Commands> {
  const scripts = JSON.parse((await repo.read(commit, 'package.json')) ?? '{}').scripts ?? {};
  const commands: Commands = {};
  for (const name of COMMAND_NAMES) {
    const given = policy.commands[name];
    const run = given && (given.run ?? (name !== 'install' && scripts[name] && `npm run ${name}`));
    if (given && run) commands[name] = { run, timeoutMs: given.timeout * 1000, junit: given.junit };
  }
  return commands;
}
