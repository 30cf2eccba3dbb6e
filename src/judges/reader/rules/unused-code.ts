import { posix } from 'node:path';
import { isDocs } from '../../../freeze/file-kinds.ts';
import type { Match } from '../../../freeze/repository.ts';
import { type Manifest, manifestsAbove, readManifests } from '../manifests.ts';
import { placeOf, type Rule, type Site } from '../rule.ts';
import { uncalledIn } from '../top-level.ts';

/** Its key is the declared name. */
interface Declaration extends Site {
  /** Another file could call it. */
  visible: boolean;
}

/** Git's search slows with each further name. */
const MAX_SEARCHED = 200;
/** Files that a framework or tool loads by their place or name. */
const CONVENTIONAL_FOLDER =
  /(^|\/)(pages|routes|api|migrations|seeds|commands|plugins|functions|composables|\.[\w-]+)\//;
const CONVENTIONAL_NAME =
  /^(index|main|mod|page|layout|route|root|middleware|proxy|instrumentation|hooks|handler|worker|extension|gulpfile|gatsby-.*|\+.*)$|\.(config|stories|story|server|client)$|^\./i;
const ENTRY_FIELDS = ['main', 'module', 'browser', 'source', 'types', 'bin', 'exports', 'publishConfig'];
const NAMED_IMPORT = /\}\s*(from\b|=\s*(require|await import)\b)/;

function stemOf(path: string): string {
  return posix.basename(path).replace(/(\.d)?\.\w+$/, '');
}

/** Entry points name built files, so they are matched to sources by file name alone. */
function isEntryPoint(path: string, manifest: Manifest | undefined): boolean {
  const targets = JSON.stringify(ENTRY_FIELDS.map((field) => manifest?.[field])).split('"');
  return targets.some((target) => target.includes('*') || stemOf(target) === stemOf(path));
}

/** The stems of files that something takes whole: `export *`, a namespace, a `require`, a bundler's list of entries. */
function takenWhole(mentions: Match[]): Set<string> {
  const lines = mentions.filter(({ path, text }) => !isDocs(path) && !NAMED_IMPORT.test(text));
  const paths = lines.flatMap(({ text }) => text.split(/[\s'"`]/).filter((word) => word.includes('/')));
  return new Set(paths.flatMap((path) => [stemOf(path), posix.basename(path)]));
}

function filesByWord(mentions: Match[], words: Set<string>): Map<string, Set<string>> {
  const files = new Map<string, Set<string>>();
  for (const { path, text } of mentions) {
    for (const word of text.split(/[^\p{ID_Continue}$]+/u)) {
      if (words.has(word)) files.set(word, (files.get(word) ?? new Set()).add(path));
    }
  }
  return files;
}

export const unusedCode: Rule<Declaration> = {
  id: 'unused-code',
  remedy: 'Call it where it was meant to be used, or remove it.',
  find(script) {
    const conventional = CONVENTIONAL_FOLDER.test(script.path) || CONVENTIONAL_NAME.test(stemOf(script.path));
    // Without modules, a top-level name is a global that a page or another script may call.
    const global = script.ast.program.sourceType === 'script' && !/\b(require|exports)\b/.test(script.source);
    return uncalledIn(script.ast)
      .filter(({ id, exported }) => !id.name.startsWith('_') && !(exported && conventional))
      .map(({ id, exported }) => ({
        ...placeOf(script, id),
        key: id.name,
        message: `${id.name} is new in ${script.path}, and nothing in the repository calls it.`,
        visible: exported || global,
      }));
  },
  async confirm(declarations, frozen) {
    const { repo, head } = frozen;
    const [hidden, visible] = [
      declarations.filter((site) => !site.visible),
      declarations.filter((site) => site.visible),
    ];
    if (visible.length === 0) return hidden;
    const manifests = await readManifests(frozen);
    const inner = visible.filter(({ path }) => !isEntryPoint(path, manifestsAbove(path, manifests)[0]));
    const searched = inner.slice(0, MAX_SEARCHED);
    const names = new Set(searched.map(({ key }) => key));
    const files = filesByWord(await repo.search(head, [...names], { wholeWords: true }), names);
    const unnamed = searched.filter(({ key }) => files.get(key)?.size === 1);
    const whole = takenWhole(await repo.search(head, [...new Set(unnamed.map(({ path }) => `/${stemOf(path)}`))]));
    return [...hidden, ...unnamed.filter(({ path }) => !whole.has(stemOf(path)))];
  },
};
