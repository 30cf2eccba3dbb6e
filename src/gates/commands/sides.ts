import type { Context } from '../../context.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { parseManifest } from '../../freeze/manifests.ts';
import type { Outcome } from '../../sandbox/sandbox.ts';
import type { Command, CommandName } from '../../workspace/commands.ts';
import type { Invocation } from '../runs.ts';

/** One command as it is run on each side. The base has none where the change brings the command. */
export interface Sides {
  head: Invocation;
  base?: Invocation;
}

export interface Plan {
  /** With each commit's own scripts: what the branch will run once merged. */
  own?: Sides;
  /** With the scripts of the base's tip, where the head's differ, so that a change cannot loosen them (rule 5). */
  ruling?: Sides;
}

type Scripts = Record<string, string>;

/** The scripts that a command line names, and those that they name in turn. */
function scriptsCalled(line: string, scripts: Scripts, called = new Set<string>()): Set<string> {
  for (const word of line.split(/[\s"'&|;]+/)) {
    const prefix = word.includes('*') ? word.slice(0, word.indexOf('*')).replace(/^npm:/, '') : undefined;
    const names = Object.keys(scripts).filter((name) =>
      prefix ? name.startsWith(prefix) : [word, `pre${word}`, `post${word}`].includes(name),
    );
    for (const name of names) {
      if (!called.has(name)) scriptsCalled(String(scripts[name]), scripts, called.add(name));
    }
  }
  return called;
}

/** The manifests of `commit` whose scripts for this command differ from the tip's, with the tip's put back. */
export async function scriptsOfTip(
  { repo, tip }: Frozen,
  commit: string,
  { run }: Command,
): Promise<Record<string, string>> {
  const [ruling, theirs] = await Promise.all([repo.list(tip), repo.list(commit)]);
  const paths = [...ruling.keys()].filter(
    (path) => /(^|\/)package\.json$/.test(path) && theirs.get(path)?.oid !== ruling.get(path)?.oid,
  );
  const [before, after] = await Promise.all([repo.readAll(tip, paths), repo.readAll(commit, paths)]);
  const restored = paths.flatMap((path) => {
    const scripts: Scripts = Object(parseManifest(before.get(path))?.scripts);
    const manifest = parseManifest(after.get(path));
    const own: Scripts = Object(manifest?.scripts);
    if (!manifest || [...scriptsCalled(run, scripts)].every((name) => own[name] === scripts[name])) return [];
    return [[path, `${JSON.stringify({ ...manifest, scripts: { ...own, ...scripts } }, null, 2)}\n`]];
  });
  return Object.fromEntries(restored);
}

export async function planFor({ frozen, workspace }: Context, name: CommandName): Promise<Plan> {
  const [onBase, onHead] = await Promise.all([workspace.commandsAt(frozen.base), workspace.commandsAt(frozen.head)]);
  const [before, after, command] = [onBase[name], onHead[name], workspace.commands[name]];
  const own = after && {
    head: { commit: frozen.head, command: after },
    base: before && { commit: frozen.base, command: before },
  };
  if (!command) return { own };
  const underTip = async (commit: string): Promise<Invocation> => ({
    commit,
    command,
    files: await scriptsOfTip(frozen, commit, command),
  });
  const head = await underTip(frozen.head);
  if (after?.run === command.run && Object.keys(head.files ?? {}).length === 0) return { own };
  return { own, ruling: { head, base: await underTip(frozen.base) } };
}

/** A script of the tip's that stumbles over a file which the change removed no longer applies. */
export function namesRemovedFile({ files }: Frozen, { output }: Outcome): boolean {
  return files.some(
    ({ status, basePath }) => (status === 'deleted' || status === 'renamed') && output.includes(basePath),
  );
}
