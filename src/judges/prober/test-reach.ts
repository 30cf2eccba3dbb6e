import { isBuiltin } from 'node:module';
import path from 'node:path/posix';
import { isScript } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { parseManifest } from '../../freeze/manifests.ts';
import { findModule } from './targets.ts';

/** What the imports of the head's test files show. */
export interface TestReach {
  /** Test files that cannot run any changed script. */
  unrelated: string[];
  /** Some test may run what the build writes. */
  usesBuild: boolean;
  usesBrowser: boolean;
  /** A test names the file without importing it, as one does that reads it into a `vm` or hands it to another program. */
  mayRunUnseen(file: string): boolean;
}

const SPECIFIER = /\b(?:from|import|require|requireActual|importActual)\s{0,9}\(?\s{0,9}['"]([^'"\n]{1,200})['"]/g;
/** It loads or starts code that its imports do not name. */
const COMPUTED =
  /\b(require|import)\s{0,9}\(\s{0,9}(?!['"][^'"\n]{1,200}['"]\s{0,9}[,)])|import\.meta\.glob|require\.(resolve|context)/;
const STARTS_CODE =
  /child_process|worker_threads|^(node:)?(vm|cluster|module)$|exec|spawn|shell|^zx$|require|import|rewire|jiti|esmock/;
const BROWSER = /playwright|puppeteer|cypress|karma|webdriver|^@web\/test-runner/;
const BUILT = /^(?!(.*\/)?(src|tests?)\/)(.*\/)?(dist|build|lib|out|esm|cjs)\//;
/** A runner's settings may load such a file before every test. */
const SETUP = /(setup|bootstrap|preload|helper|support|common|global)[^/]*$/i;

async function packagesOf(
  { repo, head }: Frozen,
  paths: string[],
): Promise<{ own: Set<string>; foreign: Set<string> }> {
  const texts = await repo.readAll(
    head,
    paths.filter((file) => path.basename(file) === 'package.json'),
  );
  const manifests = [...texts.values()].map((text) => parseManifest(text) ?? {});
  const fields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  const foreign = manifests.flatMap((manifest) => fields.flatMap((field) => Object.keys(Object(manifest[field]))));
  return { own: new Set(manifests.map(({ name }) => String(name))), foreign: new Set([...foreign, '@jest/globals']) };
}

/** Follows imports from the test files. Wherever they cannot tell, a test counts as related. */
export async function reachOfTests(frozen: Frozen, tests: string[], changed: string[]): Promise<TestReach> {
  const files = await frozen.repo.list(frozen.head);
  const { own, foreign } = await packagesOf(frozen, [...files.keys()]);
  const setups = [...files.keys()].filter((file) => isScript(file) && SETUP.test(file) && !tests.includes(file));
  const importers = new Map<string, string[]>([...tests, ...setups].map((file) => [file, []]));
  const related = new Set([...changed, ...tests.filter((file) => !isScript(file) || !files.has(file))]);
  const testTexts: string[] = [];
  const reach = { usesBuild: false, usesBrowser: false };

  /** The file of the repository that the specifier names, if any. */
  function follow(file: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) {
      const named = path.join(path.dirname(file), specifier);
      const target = findModule(named, files);
      const isData = named.endsWith('.json');
      reach.usesBuild ||= target ? BUILT.test(target) && !changed.includes(target) : !isData && !files.has(named);
      if (target ? BUILT.test(target) : !isData) related.add(file);
      return target;
    }
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
    const isKnown = isBuiltin(specifier) || (foreign.has(name) && !own.has(name));
    reach.usesBuild ||= own.has(name) || /child_process|execa/.test(name);
    reach.usesBrowser ||= BROWSER.test(name) && !setups.includes(file);
    if (!isKnown || STARTS_CODE.test(name)) related.add(file);
    return undefined;
  }

  for (let frontier = [...importers.keys()]; frontier.length > 0; ) {
    const texts = await frozen.repo.readAll(frozen.head, frontier);
    if (testTexts.length === 0) testTexts.push(...[...texts.values()].map((text) => text.replace(SPECIFIER, '')));
    frontier = [];
    for (const [file, text] of texts) {
      const targets = [...text.matchAll(SPECIFIER)].flatMap(([, specifier = '']) => follow(file, specifier) ?? []);
      // A test that imports nothing of the repository gets its subject in some other way.
      if (COMPUTED.test(text) || (targets.length === 0 && tests.includes(file))) related.add(file);
      for (const target of targets) {
        if (!importers.has(target)) frontier.push(target);
        importers
          .set(target, importers.get(target) ?? [])
          .get(target)
          ?.push(file);
      }
    }
  }
  for (const file of related) for (const importer of importers.get(file) ?? []) related.add(importer);
  const isPreloaded = setups.some((file) => related.has(file) && importers.get(file)?.length === 0);
  return {
    ...reach,
    unrelated: isPreloaded ? [] : tests.filter((file) => !related.has(file)),
    mayRunUnseen: (file) => testTexts.some((text) => text.includes(path.basename(file))),
  };
}
