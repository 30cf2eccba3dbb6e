import type { Repository } from '../freeze/repository.ts';
import type { Policy } from '../policy/schema.ts';
import { otherLanguage, type Runs } from './install/other-languages.ts';
import { type Project, readProject } from './install/project.ts';
import { scriptCommand, scriptFor, scriptsCalledBy } from './install/scripts.ts';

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

/** Drops each detected script that another command starts anyway. The build stays, since witnesses need its output. */
function dropRepeats(commands: Commands, project: Project, policy: Policy): void {
  for (const name of ['lint', 'typecheck'] as const) {
    const script = scriptFor(project.root, name);
    const given = policy.commands[name];
    if (!script || !given || given.run) continue;
    const others = (['build', 'typecheck', 'lint', 'test'] as const).flatMap((other) =>
      other === name ? [] : (commands[other] ?? []),
    );
    if (others.some(({ run }) => scriptsCalledBy(run, project).has(script))) delete commands[name];
  }
}

/** The policy's commands, and for the rest those that `commit` has. */
export async function detectCommands(
  repo: Repository,
  commit: string,
  policy: Policy,
  known?: Project,
): Promise<Commands> {
  const project = known ?? (await readProject(repo, commit));
  const { test } = policy.commands;
  const needsDefaults = test && !test.run && !scriptCommand(project, 'test');
  const defaults: Runs = needsDefaults ? await otherLanguage(repo, commit) : {};
  const commands: Commands = {};
  for (const name of COMMAND_NAMES) {
    const given = policy.commands[name];
    if (!given) continue;
    const run = given.run ?? (name === 'install' ? undefined : scriptCommand(project, name)) ?? defaults[name];
    if (run) commands[name] = { run, timeoutMs: given.timeout * 1000, junit: given.junit };
  }
  dropRepeats(commands, project, policy);
  return commands;
}
