import path from 'node:path';
import { quote } from 'shell-quote';
import type { TreeEntry } from '../../freeze/repository.ts';
import { type Manager, type Package, programOf } from './project.ts';
import { binsOf } from './skeleton.ts';

/** Scripts that only set up git hooks or check the manager's name. Skipping them saves every run a process. */
const POINTLESS =
  /^(is-ci \|\| )?(npx (-y )?)?(husky( install)?|simple-git-hooks|lefthook install|only-allow \w+)( \|\| true)?$/;

/** The scripts to start by name. `run install` starts `preinstall` and `postinstall` too, except in later Yarns. */
function eventsOf({ scripts, dir }: Package, manager: Manager): string[] {
  const install = scripts.install && manager !== 'berry' ? ['install'] : ['preinstall', 'install', 'postinstall'];
  const prepare = { npm: ['prepublish', 'prepare'], yarn: ['prepublish', 'prepare'], pnpm: ['prepare'], berry: [] };
  const events = [...install, ...prepare[manager].filter((name) => dir === '.' || name === 'prepare')];
  return events.filter((name) => scripts[name] && !POINTLESS.test(scripts[name].trim()));
}

export function inFolder(dir: string, command: string): string {
  return dir === '.' ? command : `(cd ${quote([`./${dir}`])} && ${command})`;
}

/** The install scripts of the commit's own packages, as shell commands in order. */
export function ownScripts(packages: Package[], manager: Manager, files: Map<string, TreeEntry>): string[] {
  return packages.flatMap((one) => {
    const { dir, scripts, manifest } = one;
    const isAddon = files.has(path.posix.join(dir, 'binding.gyp')) && manifest.gypfile !== false;
    const commands = [
      ...(isAddon && !scripts.install && !scripts.preinstall ? ["npm exec --call 'node-gyp rebuild'"] : []),
      ...eventsOf(one, manager).map((name) => `${programOf(manager)} run ${name}`),
    ];
    // A script may have built the package's programs, which npm could not link before.
    const hasNewBins = dir !== '.' && commands.length > 0 && binsOf(one).some((file) => !files.has(file));
    const relink = manager === 'npm' && hasNewBins ? ['npm rebuild --ignore-scripts'] : [];
    return [...commands.map((command) => inFolder(dir, command)), ...relink];
  });
}

/** A manager makes the programs that it links executable, whatever mode git has for them. */
export function binModes(packages: Package[], files: Map<string, TreeEntry>): string[] {
  const bins = packages.filter(({ dir }) => dir !== '.').flatMap(binsOf);
  const plain = bins.filter((file) => files.get(file)?.mode === '100644');
  return plain.length > 0 ? [quote(['chmod', '+x', '--', ...plain])] : [];
}
