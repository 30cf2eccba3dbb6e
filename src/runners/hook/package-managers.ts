import type { ChildProcess } from 'node:child_process';
import { rewriteScript } from '../script.ts';
import { fromRoot, kit, narrowed, step } from './record.ts';
import { beforeSpawn, type Spawn, setVariable, variableOf } from './spawns.ts';
import { wrapYarnStep } from './yarn-shell.ts';

export const PACKAGE_MANAGER =
  /\/(npm(-cli)?|pnpm|yarn(pkg|-[\d.]+|[^/]*\/lib\/cli|\/[\d.]+\/lib\/cli)?|run-[sp]|npm-run-all)(\/index)?(\.[cm]?js)?$/;
const NOT_A_TEST_SCRIPT = /^(npx|(pre|post)?(install|prepare|pack|publish|publishOnly|version))$/;

function isScript(spawn: Spawn): boolean {
  const event = variableOf(spawn, 'npm_lifecycle_event');
  const isShell = /(^|\/)(ba|da|z)?sh$/.test(spawn.file) && spawn.args.length === 3 && spawn.args[1] === '-c';
  return isShell && event !== undefined && !NOT_A_TEST_SCRIPT.test(event);
}

/** As `yarn workspaces run` and `run-s` do for each script. */
function runsScript({ args }: Spawn): boolean {
  return args.slice(0, 2).some((part) => PACKAGE_MANAGER.test(`/${part}`)) && args.includes('run');
}

/** The package manager hears that the script passed, so it goes on to the next. It still exits with the first failure. */
function deferFailure(child: ChildProcess): void {
  const emit = child.emit.bind(child) as (type: string, ...args: unknown[]) => boolean;
  child.emit = (type: string, ...args: unknown[]): boolean => {
    const [code] = args;
    if ((type !== 'exit' && type !== 'close') || typeof code !== 'number' || code <= 0) return emit(type, ...args);
    process.once('exit', () => {
      process.exitCode ||= code;
    });
    Object.assign(child, { exitCode: 0 });
    return emit(type, 0, null);
  };
}

export function adaptPackageManager(): void {
  // That shell is only for a pnpm that is not a Node program.
  if (process.env.pnpm_config_script_shell === `${kit}/script-shell`) delete process.env.pnpm_config_script_shell;
  beforeSpawn((spawn, child) => {
    // Yarn 2 and later has a shell of its own, which applies `NODE_OPTIONS=... jest` itself.
    const options = variableOf(spawn, 'NODE_OPTIONS') ?? '';
    if (!options.includes('test-hook.cjs')) {
      setVariable(spawn, 'NODE_OPTIONS', `${process.env.PAIR_VERIFY_HOOK} ${options}`);
    }
    if (isScript(spawn)) {
      const place = { dir: fromRoot(spawn.cwd ?? process.cwd()), parent: step, narrowed };
      spawn.args[2] = rewriteScript(`${spawn.args[2]}`, place);
      setVariable(spawn, 'PATH', `${kit}:${variableOf(spawn, 'PATH')}`);
      deferFailure(child);
    } else if (wrapYarnStep(spawn) || (runsScript(spawn) && !variableOf(spawn, 'BERRY_BIN_FOLDER')))
      deferFailure(child);
  });
}
