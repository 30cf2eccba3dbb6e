import picomatch from 'picomatch';
import { quote } from 'shell-quote';
import { inFolder } from './own-scripts.ts';
import { type Package, type Project, programOf } from './project.ts';

/** The names that each command's script goes by, best first. */
const SCRIPT_NAMES = {
  build: ['build'],
  typecheck: `typecheck type-check check-types check:types types:check test:types test:typecheck test:type-check
    test-types lint:types tsc`.split(/\s+/),
  lint: ['lint', 'lint:check', 'check:lint', 'test:lint'],
  test: ['test', 'test:unit'],
};
export type ScriptKind = keyof typeof SCRIPT_NAMES;

const PLACEHOLDER = /^echo\b[^&;|]*no tests? specified[^&;|]*((&&|;)\s*exit \d)?$/i;
const RUNNER = /^(npm|pnpm|yarn|npm-run-all2?|run-[sp]|concurrently|node)$/;
/** Flags that send a manager to other packages. */
const ELSEWHERE = /^(-[rwCF]|-ws|--(recursive|workspaces?|filter|prefix|cwd|dir)(=.*)?|workspaces?)$/;

export function scriptFor({ scripts }: Package, kind: ScriptKind): string | undefined {
  return SCRIPT_NAMES[kind].find((name) => scripts[name]?.trim() && !PLACEHOLDER.test(scripts[name].trim()));
}

function runScript({ manager }: Project, name: string): string {
  return `${programOf(manager)} ${name === 'test' ? name : `run ${name}`}`;
}

/** The root's script if it has one. Otherwise every workspace's, going on after a failure. */
export function scriptCommand(project: Project, kind: ScriptKind): string | undefined {
  const atRoot = scriptFor(project.root, kind);
  if (atRoot) return runScript(project, atRoot);
  const found = project.workspaces.flatMap((one) => {
    const name = scriptFor(one, kind);
    return name ? [{ dir: one.dir, name }] : [];
  });
  const [first] = found;
  if (!first) return undefined;
  if (project.manager === 'npm' && found.every(({ name }) => name === first.name)) {
    return `${runScript(project, first.name)} ${quote(found.flatMap(({ dir }) => ['-w', `./${dir}`]))}`;
  }
  const each = found.map(({ dir, name }) => `${inFolder(dir, runScript(project, name))} || failed=1`);
  return ['failed=0', ...each, '[ $failed = 0 ]'].join('; ');
}

/** The scripts that one simple command starts in its own package. */
function startedBy(words: string[], names: string[]): string[] {
  const at = words.findIndex((word) => RUNNER.test(word));
  const [runner, ...args] = at < 0 ? [] : words.slice(at);
  if (!runner || words[0] === 'echo' || args.some((word) => ELSEWHERE.test(word))) return [];
  if (runner === 'node') return args[0] === '--run' ? args.slice(1, 2) : [];
  const plain = args.filter((word) => !word.startsWith('-'));
  if (/^(npm|pnpm|yarn)$/.test(runner)) return plain.filter((word) => !/^run(-script)?$/.test(word)).slice(0, 1);
  const asPath = (name: string): string => name.replaceAll(':', '/');
  const globs = plain.map((word) => asPath(word.replace(/^(npm|pnpm|yarn):/, '')));
  const matches = picomatch(globs.filter((glob) => /^[\w/.-]{1,200}\*{0,2}$/.test(glob)));
  return names.filter((name) => name && matches(asPath(name)));
}

/** Every script of the root that a command surely starts, through other scripts and their hooks too. */
export function scriptsCalledBy(command: string, { root: { scripts }, manager }: Project): Set<string> {
  const names = Object.keys(scripts);
  const called = new Set<string>();
  const texts = [command];
  for (const text of texts) {
    // After `cd` the scripts are another package's, and around `||` a failure may go unseen.
    const [here = ''] = text.includes('||') ? [] : text.split(/\bcd\s/);
    const commands = here.split(/[&;|\n()]+/).map((part) => part.split(/[\s"']+/).filter(Boolean));
    for (const name of commands.flatMap((words) => startedBy(words, names))) {
      for (const started of manager === 'berry' ? [name] : [`pre${name}`, name, `post${name}`]) {
        if (called.has(started) || !Object.hasOwn(scripts, started)) continue;
        called.add(started);
        texts.push(scripts[started] ?? '');
      }
    }
  }
  return called;
}
