import { parse, quote } from 'shell-quote';
import { inFolder } from '../../workspace/install/own-scripts.ts';
import { type Package, type Project, programOf } from '../../workspace/install/project.ts';
import { scriptsCalledBy } from '../../workspace/install/scripts.ts';

/** A claimed command in our own words. With `refusal`, it must not be started on the claim's account. */
export type Runnable = { run: string; refusal?: string } | { run?: undefined; refusal: string };

const SHELL_SYNTAX = /[$`;&|<>(){}\\\n~!#]|^\w+=/;
const SELECTS_WORKSPACE = /^(-w|--workspace|-F|--filter|workspace)$/;
const NODE_RUNNERS = ['jest', 'vitest', 'mocha', 'ava', 'tap', 'tape'];
const OTHER_RUNNER = /^(?:python3? -m )?(pytest|go test|cargo test)\b/;
/** Options that only choose tests, or how they are reported. */
const HARMLESS_OPTION =
  /^(--|-[tgkqvxi]|--(run|ci|test|coverage|no-coverage|silent|verbose|runInBand|recursive|grep|project|noEmit|workspace|all|lib|testNamePattern|testPathPatterns?|test-name-pattern|maxWorkers)(=.*)?|--watch(All)?=false)$/;
const NOT_A_CHECK =
  /(^|[:_-])((pre|post)?(install|publish|deploy|release|pack|version)|add|prepare|prepublishOnly|upload|push|watch|serve|start|dev|preview|fix|write|update|migrate|seed|clean|init|exec|dlx|login|link)($|[:_-])|^(format|fmt|server)$/;
const SIDE_EFFECT =
  /--(watch(All)?|fix|write|updateSnapshot)\b(?!=false)|\b(publish|deploy|nodemon|semantic-release|release-it|gh-pages|git push|(npm|pnpm|yarn|pip3?|playwright) (i|ci|install|add)|(vite|next|nuxt|astro|webpack|vitest) (dev|start|serve|preview|watch)|tsc -w|tsx watch|http-server|webpack-dev-server)(?![\w./-])|^(vite|serve)($| -| \.)/;
const ENTERS_FOLDER = /^cd +(?:\.\/)?([\w@./-]+?)\/? *&& *(?!cd )(.+)$/;
const NOT_OURS = "only the repository's own scripts and test runners are run";

function refusalOf(args: string[]): string | undefined {
  const isHarmless = (word: string): boolean =>
    word.startsWith('-') ? HARMLESS_OPTION.test(word) : !/^\/|(^|\/)\.\.(\/|$)/.test(word) && !NOT_A_CHECK.test(word);
  const odd = args.find((word) => !isHarmless(word));
  return odd === undefined ? undefined : `the argument \`${odd}\` may do more than choose tests`;
}

function hasSideEffects(project: Project, owner: Package, name: string): boolean {
  // Every script that may start counts here, on either side of a `||`.
  const entries = Object.entries(owner.scripts).map(([key, text]) => [key, text.replaceAll('||', ';')]);
  const root = { ...owner, scripts: Object.fromEntries(entries) };
  const called = scriptsCalledBy(`npm run ${name}`, { ...project, root });
  return NOT_A_CHECK.test(name) || [...called].some((one) => SIDE_EFFECT.test(owner.scripts[one] ?? ''));
}

function script(project: Project, owner: Package, name: string, args: string[]): Runnable {
  if (!Object.hasOwn(owner.scripts, name))
    return { refusal: `\`${name}\` is no script of this package, and ${NOT_OURS}` };
  const call = quote([programOf(project.manager), ...(name === 'test' ? [] : ['run'])]);
  const passed = args.length > 0 ? ` ${project.manager === 'npm' ? '-- ' : ''}${quote(args)}` : '';
  const line = `${call} ${name}${passed}`;
  const effects = hasSideEffects(project, owner, name)
    ? 'it installs, publishes, serves, watches or rewrites'
    : undefined;
  return { run: owner === project.root ? line : inFolder(owner.dir, line), refusal: effects ?? refusalOf(args) };
}

function nodeRunner({ root, manager }: Project, [name = '', ...args]: string[]): Runnable {
  if (!NODE_RUNNERS.includes(name) || !root.dependencies.some(([one]) => one === name)) return { refusal: NOT_OURS };
  const launcher = { npm: 'npx --no-install', pnpm: 'pnpm exec', yarn: 'yarn run', berry: 'yarn run' }[manager];
  return { run: `${launcher} ${quote([name, ...args])}`, refusal: refusalOf(args) };
}

function throughManager(project: Project, program: string, given: string[]): Runnable {
  const words = given
    .filter((word) => !/^(-s|--silent)$/.test(word))
    .flatMap((word) => word.split(/(?<=^--(?:workspace|filter))=/));
  const at = words.findIndex((word) => SELECTS_WORKSPACE.test(word));
  const [, selected] = at < 0 ? [] : words.splice(at, 2);
  const isSelected = ({ dir, manifest }: Package): boolean => [manifest.name, dir, `./${dir}`].includes(selected);
  const owner = at < 0 ? project.root : project.workspaces.find(isSelected);
  if (!owner) return { refusal: 'it names no single workspace' };
  const explicit = /^run(-script)?$/.test(words[0] ?? '');
  const [name = '', ...rest] = words.slice(explicit || words[0] === 'exec' ? 1 : 0);
  if (at < 0 && NODE_RUNNERS.includes(name) && !Object.hasOwn(owner.scripts, name))
    return nodeRunner(project, [name, ...rest]);
  if (!/^\w[\w:.-]*$/.test(name) || words[0] === 'exec') return { refusal: NOT_OURS };
  if (program === 'npm' && !explicit && !/^t(est)?$/.test(name)) return { refusal: NOT_OURS };
  if (program === 'npm' && rest[0] !== '--' && rest.some((word) => word.startsWith('-')))
    return { refusal: 'it gives options to npm itself' };
  return script(project, owner, !explicit && name === 't' ? 'test' : name, rest.slice(rest[0] === '--' ? 1 : 0));
}

/** The project as a command sees it from one package's folder, where the root's tools are on its PATH too. */
export function seenFrom(project: Project, owner: Package): Project {
  const dependencies = [...owner.dependencies, ...project.root.dependencies];
  return { ...project, root: { ...owner, dependencies }, workspaces: [] };
}

function inWorkspace(project: Project, dir: string, line: string, testCommand: string): Runnable {
  const owner = project.workspaces.find((one) => one.dir === dir);
  if (!owner) return { refusal: `${dir} is no workspace, so its packages are not installed` };
  const there = runnable(line, seenFrom(project, owner), testCommand);
  return there.run === undefined ? there : { ...there, run: inFolder(dir, there.run) };
}

/** Turns an author's command line into one of the project's scripts or test runners. `testCommand` is the project's. */
export function runnable(line: string, project: Project, testCommand = ''): Runnable {
  const [sameScript] =
    Object.entries(project.root.scripts).find(([name, text]) => text === line && /^\w[\w:.-]*$/.test(name)) ?? [];
  if (sameScript) return script(project, project.root, sameScript, []);
  const [, dir, rest] = ENTERS_FOLDER.exec(line) ?? [];
  if (dir && rest) return inWorkspace(project, dir, rest, testCommand);
  if (SHELL_SYNTAX.test(line)) return { refusal: 'it uses shell syntax' };
  const words = parse(line).filter((word) => typeof word === 'string');
  // The shell would expand a pattern, and a quoted one may mean something else to the runner.
  if (words.length !== parse(line).length) return { refusal: 'it uses shell syntax' };
  const [program = '', ...args] = words;
  if (/^(npm|pnpm|yarn)$/.test(program)) return throughManager(project, program, args);
  if (program.includes(':') && args.length === 0) return throughManager(project, 'npm', ['run', program]);
  const other = OTHER_RUNNER.exec(line);
  if (other?.[1] && testCommand.includes(other[1]))
    return { run: quote(words), refusal: refusalOf(words.slice(other[0].split(' ').length)) };
  if (program === 'node' && args[0] === '--test') return { run: quote(words), refusal: refusalOf(args) };
  return nodeRunner(project, program === 'npx' ? args : words);
}
