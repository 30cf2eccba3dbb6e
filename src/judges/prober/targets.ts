import path from 'node:path/posix';
import type { ChangedFile } from '../../freeze/diff.ts';
import { isDocs, isLockFile, isScript, isTest } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { packageOf, parseManifest } from '../../freeze/manifests.ts';
import { usersOfChangedDependencies } from './dependencies.ts';
import type { Address } from './protocol.ts';

/** A module to call on both sides. */
export interface Target {
  id: string;
  address: Address;
  /** Its source on the head, or else its manifest. */
  file: string;
  /** What a reader would call it. */
  name: string;
  /** Set for an entry point. */
  entry?: Entry;
  isPublic: boolean;
  /** Its package's version on the base and on the head. */
  versions?: [string, string];
  /** Its users would `import` it, not `require` it. */
  isModule?: boolean;
}

/** An entry point that the base's manifest offers. */
export interface Entry {
  dir: string;
  subpath: string;
  /** As users import it. */
  specifier: string;
  packageName: string;
  /** On both sides, Node lets the package import it by that name. */
  importsItself: boolean;
  published: boolean;
  /** Packages that users install themselves, by the head's manifest. */
  peers: string[];
}

const MAX_MODULES = 40;
const MAX_ENTRIES = 30;
const SAMPLES_A_PATTERN = 3;
const NO_LIBRARY =
  /(^|\/)(\.[^/]+|node_modules|examples?|demos?|bench(marks?)?|docs?|fixtures)\/|(^|\/)\.[^/]*$|\.(config|conf|min|stories|bench)\.\w+$/;
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.mjs', '.cjs', '.jsx'];

/** Code that other code calls: not a test, an example or a tool's settings. */
function isLibrary(file: string): boolean {
  return isScript(file) && !isTest(file) && !NO_LIBRARY.test(file);
}

export function changedScripts(files: ChangedFile[]): ChangedFile[] {
  return files.filter((file) => file.kind === 'text' && isLibrary(file.path));
}

export function withImporters(edited: ChangedFile[], importers: ChangedFile[]): ChangedFile[] {
  const paths = new Set(edited.map((file) => file.path));
  return [...edited, ...importers.filter((file) => !paths.has(file.path))];
}

/** The file that an import of `stem` would find. */
export function findModule(stem: string, files: { has(file: string): boolean }): string | undefined {
  const bare = path.normalize(stem).replace(/\.[cm]?jsx?$|\/$/, '');
  const guesses = EXTENSIONS.flatMap((extension) => [bare + extension, path.join(bare, `index${extension}`)]);
  return [path.normalize(stem), ...guesses].find((file) => isScript(file) && files.has(file));
}

function filesIn(condition: unknown): string[] {
  if (typeof condition === 'string') return /\.(json|css|d\.[cm]?ts)$/.test(condition) ? [] : [condition];
  const branches = Object.entries(condition ?? {}).filter(([name]) => !/^(browser|types|react-native)$/.test(name));
  return branches.flatMap(([, branch]) => filesIn(branch));
}

/** What the pattern's `*` stands for in the text. Empty if it does not match. */
function stemIn(text: string, pattern: string): string {
  const [start = '', end = ''] = pattern.split('*');
  return text.startsWith(start) && text.endsWith(end) ? text.slice(start.length, text.length - end.length) : '';
}

function samplesOf(pattern: string, files: string[], modules: string[]): [string, string[]][] {
  // A pattern for the whole package only keeps deep imports possible, and also matches what is never published.
  const folders = files.map(path.normalize).filter((file) => file.indexOf('*') > 0);
  const stems = modules.flatMap((module) => folders.map((file) => stemIn(module, file))).filter(Boolean);
  const filled = (text: string, stem: string): string => text.split('*').join(stem);
  return [...new Set(stems)].map((stem) => [filled(pattern, stem), files.map((file) => filled(file, stem))]);
}

/** Each subpath with the files that it may lead to. A pattern stands for a few of `modules`, the first that it matches. */
function subpathsOf({ exports, main }: Record<string, unknown>, modules: string[]): [string, string[]][] {
  const subpaths = Object.entries(Object(exports)).filter(([key]) => key.startsWith('.'));
  if (subpaths.length === 0) subpaths.push(['.', exports ?? main ?? 'index.js']);
  const offered = subpaths.map(([subpath, condition]): [string, string[]] => [subpath, filesIn(condition)]);
  // Node prefers an exact key, and then the longer pattern, which may well hide the file.
  const isOverruled = (sample: string, pattern: string): boolean =>
    offered.some(([key]) => key === sample || (key.indexOf('*') > pattern.indexOf('*') && stemIn(sample, key)));
  return offered
    .flatMap(([subpath, files]): [string, string[]][] => {
      if (!subpath.includes('*')) return [[subpath, files]];
      const samples = samplesOf(subpath, files, modules).filter(([sample]) => !isOverruled(sample, subpath));
      return samples.slice(0, SAMPLES_A_PATTERN);
    })
    .filter(([subpath, files]) => !subpath.endsWith('/') && files.length > 0);
}

/** Where a built file's source usually lies. */
function sourceOf(dir: string, built: string, files: Map<string, unknown>): string | undefined {
  const stem = path.normalize(built).replace(/^((dist|lib|build|out|esm|cjs|commonjs|mjs|es|src)\/)+/, '');
  return findModule(path.join(dir, 'src', stem), files) ?? findModule(path.join(dir, 'source', stem), files);
}

function isModuleFile(file: string, manifest: Record<string, unknown> | undefined): boolean {
  return file.endsWith('.mjs') || (manifest?.type === 'module' && !file.endsWith('.cjs'));
}

async function entryTargets({ repo, base, head, files: changed }: Frozen, dir: string): Promise<Target[]> {
  const manifestFile = path.join(dir, 'package.json');
  const [before, after] = await Promise.all(
    [base, head].map(async (commit) => parseManifest(await repo.read(commit, manifestFile))),
  );
  if (!before || !after) return [];
  const [baseFiles, headFiles] = await Promise.all([repo.list(base), repo.list(head)]);
  const packageName = typeof before.name === 'string' ? before.name : '';
  const published = packageName !== '' && !before.private && !after.private;
  const peers = Object.keys({ ...Object(after.peerDependencies), ...Object(after.optionalDependencies) });
  const importsItself = packageName !== '' && before.name === after.name && Boolean(before.exports && after.exports);
  const prefix = dir === '.' ? '' : `${dir}/`;
  const modules = [...new Set([...changed.map(({ basePath }) => basePath), ...baseFiles.keys()])]
    .filter((file) => file.startsWith(prefix) && baseFiles.has(file) && isLibrary(file))
    .map((file) => file.slice(prefix.length));
  const headSubpaths = new Map(subpathsOf(after, modules));
  const subpaths = subpathsOf(before, modules);
  const specifierOf = (subpath: string): string => path.join(packageName || dir, subpath);
  // A pattern offers a package's helpers along with the rest, so only the docs can tell that a module is meant for users.
  const sampled = subpaths
    .map(([subpath]) => subpath)
    .filter((subpath) => subpath !== '.' && !(subpath in Object(before.exports)));
  const named = sampled.length > 0 ? await repo.search(base, sampled.map(specifierOf)) : [];
  const isOffered = (subpath: string): boolean =>
    !sampled.includes(subpath) ||
    named.some((match) => isDocs(match.path) && match.text.includes(specifierOf(subpath)));

  return subpaths.map(([subpath, files]) => {
    const now = headSubpaths.get(subpath) ?? files;
    const tracked = now.map((file) => findModule(path.join(dir, file), headFiles)).find(Boolean);
    const source = tracked ?? now.map((file) => sourceOf(dir, file, headFiles)).find(Boolean);
    // Source is called in place of what is built from it, since only source shows which changed lines ran.
    const direct = source && baseFiles.has(source) && (!tracked || /\.[cm]?tsx?$/.test(tracked));
    const specifier = specifierOf(subpath);
    return {
      id: `${dir}:${subpath}`,
      address: direct ? { file: source } : { package: dir, subpath },
      file: source ?? manifestFile,
      name: specifier,
      entry: { dir, subpath, specifier, packageName, importsItself, published, peers },
      isPublic: published && isOffered(subpath),
      versions: [`${before.version}`, `${after.version}`],
      isModule: files.every((file) => isModuleFile(file, before)),
    };
  });
}

export interface Aim {
  targets: Target[];
  /** The modules that use a changed dependency, as if they had changed in no line. */
  importers: ChangedFile[];
  leftOut: string[];
}

/** The entry points of the packages whose code or dependencies changed, and then the changed modules. */
export async function findTargets(frozen: Frozen): Promise<Aim> {
  const baseFiles = await frozen.repo.list(frozen.base);
  const edited = changedScripts(frozen.files);
  const importers = (await usersOfChangedDependencies(frozen))
    .filter((file) => isLibrary(file) && baseFiles.has(file))
    .map((file): ChangedFile => ({ path: file, basePath: file, status: 'modified', kind: 'text', hunks: [] }));
  const scripts = withImporters(edited, importers);
  const manifests = frozen.files.filter((file) => path.basename(file.path) === 'package.json' || isLockFile(file.path));
  const touched = [...scripts, ...manifests].filter((file) => !isTest(file.path) && !NO_LIBRARY.test(file.path));
  const dirs = [...new Set(touched.map((file) => packageOf(file.basePath, baseFiles)))].slice(0, MAX_ENTRIES);
  const entries = (await Promise.all(dirs.map((dir) => entryTargets(frozen, dir))))
    .flat()
    .filter(({ file, entry }) => entry?.published || isScript(file))
    .slice(0, MAX_ENTRIES);

  const manifestOf = async (dir: string): Promise<[string, Record<string, unknown> | undefined]> => [
    dir,
    parseManifest(await frozen.repo.read(frozen.base, path.join(dir, 'package.json'))),
  ];
  const packages = new Map(await Promise.all(dirs.map(manifestOf)));
  const modules = scripts
    .filter(({ status, path: file }) => /modified|renamed/.test(status) && !entries.some((e) => e.file === file))
    .map(({ path: file, basePath }): Target => {
      const address = basePath === file ? { file } : { file, formerly: basePath };
      const isModule = isModuleFile(file, packages.get(packageOf(basePath, baseFiles)));
      const { versions } = entries.find(({ entry }) => entry?.dir === packageOf(basePath, baseFiles)) ?? {};
      return { id: file, address, file, name: path.parse(file).name, isPublic: false, isModule, versions };
    });
  return {
    targets: [...entries, ...modules.slice(0, MAX_MODULES)],
    importers,
    leftOut: modules.slice(MAX_MODULES).map(({ file }) => file),
  };
}
