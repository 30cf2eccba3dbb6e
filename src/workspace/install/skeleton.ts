import fs from 'node:fs/promises';
import path from 'node:path';
import type { Repository, TreeEntry } from '../../freeze/repository.ts';
import { fieldsOf, pick } from './fields.ts';
import { DEPENDENCY_FIELDS, type Package, type Project, parsePackage, textEntries } from './project.ts';
import { isPublicRegistry, layoutOf, SETTINGS_FILES, safeSettings } from './settings.ts';

/** The only files that an install sees. They are all in its key, so equal keys mean equal installs. */
export interface Skeleton {
  /** Written anew, by path. */
  written: Map<string, string>;
  /** Taken from the commit, as path and object id. */
  copied: Map<string, string>;
  /** The commit's packages that are linked and not copied, the root last. Their scripts are the change's code. */
  linked: Package[];
}

const MANIFEST_FIELDS = [
  ...DEPENDENCY_FIELDS,
  ...'name version private bin workspaces overrides resolutions allowScripts installConfig'.split(' '),
  ...'dependenciesMeta peerDependenciesMeta bundleDependencies bundledDependencies'.split(' '),
];
const LOCAL_SPEC = /^(?:(file|link|portal):|(?=\.{1,2}(?:\/|$)))(.*)/;
/** Files that a package manager would load as code or settings. */
const ACTIVE_FILE = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.?pnpmfile\.[cm]?js|pnpm-workspace\.yaml|\.env\.yarn)$/;

function installFields({ manifest }: Package): string {
  const { directory, linkDirectory } = fieldsOf(manifest.publishConfig);
  return JSON.stringify({
    ...pick(manifest, (name) => MANIFEST_FIELDS.includes(name)),
    pnpm: manifest.pnpm ? layoutOf(fieldsOf(manifest.pnpm)) : undefined,
    publishConfig: directory ? { directory, linkDirectory } : undefined,
  });
}

/** The files that a package offers as programs. */
export function binsOf({ dir, manifest }: Package): string[] {
  const targets = typeof manifest.bin === 'string' ? [manifest.bin] : textEntries(manifest.bin).map(([, file]) => file);
  return targets.map((file) => path.posix.join(dir, file));
}

function localDependencies(from: Package, overrides: string[]): { target: string; protocol: string }[] {
  return [...from.dependencies.map(([, spec]) => spec), ...overrides].flatMap((spec) => {
    const [, protocol = 'file', target] = LOCAL_SPEC.exec(spec) ?? [];
    return target === undefined ? [] : [{ protocol, target: path.posix.join(from.dir, target, '.') }];
  });
}

/** Follows `file:` and `link:` dependencies. Gives the linked packages, and the paths whose content is installed. */
async function followLocal(
  repo: Repository,
  commit: string,
  project: Project,
  settings: Map<string, string>,
): Promise<{ linked: Package[]; packed: Set<string> }> {
  const { root, workspaces, manager } = project;
  const linksFolders = manager === 'npm' && !settings.get('.npmrc')?.includes('install-links=true');
  const found = new Map([root, ...workspaces].map((one) => [one.dir, one]));
  const [linked, packed] = [new Set<Package>(), new Set<string>()];
  const pnpm = JSON.parse(settings.get('pnpm-workspace.yaml') ?? '{}');
  const overrides = [root.manifest.overrides, root.manifest.resolutions, fieldsOf(root.manifest.pnpm).overrides];
  const forced = [...overrides, pnpm.overrides].flatMap(textEntries).map(([, spec]) => spec);
  for (const from of found.values()) {
    for (const { target, protocol } of localDependencies(from, from === root ? forced : [])) {
      const text = found.has(target) ? undefined : await repo.read(commit, `${target}/package.json`);
      if (text !== undefined) found.set(target, parsePackage(target, text));
      const one = found.get(target);
      if (!one || (protocol === 'file' && !linksFolders)) packed.add(target);
      else if (one !== root) linked.add(one);
    }
  }
  return { linked: [...new Set([...linked, ...workspaces, root])], packed };
}

function isWithinAny(file: string, paths: Set<string>): boolean {
  return paths.has(file) || (file !== '.' && isWithinAny(path.posix.dirname(file), paths));
}

export async function skeletonOf(
  repo: Repository,
  commit: string,
  project: Project,
  settingsTexts: Map<string, string>,
): Promise<Skeleton> {
  const written = await safeSettings(settingsTexts);
  const { linked, packed } = await followLocal(repo, commit, project, written);
  for (const one of linked) written.set(path.posix.join(one.dir, 'package.json'), installFields(one));
  // A manager links only the programs that exist, and pnpm reads their first line.
  for (const [file, text] of await repo.readAll(commit, linked.flatMap(binsOf))) {
    const isFree = !written.has(file) && !ACTIVE_FILE.test(file) && !isWithinAny(file, packed);
    if (isFree) written.set(file, `${/^#!.*/.exec(text)?.[0] ?? ''}\n`);
  }
  const lockName = project.lockFile ?? '';
  const isInput = (file: string): boolean =>
    file === lockName ||
    (project.manager === 'pnpm' &&
      file.endsWith(`/${lockName}`) &&
      written.has(file.replace(lockName, 'package.json'))) ||
    (project.manager !== 'npm' && /\.(patch|diff)$/.test(file)) ||
    (packed.size > 0 && isWithinAny(file, packed));
  const isCopied = ([file, { mode }]: [string, TreeEntry]): boolean =>
    mode.startsWith('100') && isInput(file) && !written.has(file) && !ACTIVE_FILE.test(file);
  const copied = [...(await repo.list(commit))].filter(isCopied);
  return { written, copied: new Map(copied.map(([file, { oid }]) => [file, oid])), linked };
}

/** Leads a lock file's public addresses to the registry in use, and drops the mark of a pnpmfile, which does not run. */
function adaptLock(text: string, registry: string): string {
  const lead = (whole: string, field: string, origin: string): string =>
    isPublicRegistry(origin) ? field + registry : whole;
  return text
    .replace(/^( +(?:resolved "?|"resolved": "))(https?:\/\/[^/\s]+\/)/gm, lead)
    .replace(/^pnpmfileChecksum: .*$/m, '');
}

export async function writeSkeleton(
  { written, copied }: Skeleton,
  { source, dir, lockFile, registry }: { source: string; dir: string; lockFile?: string; registry: string },
): Promise<void> {
  for (const file of [...written.keys(), ...copied.keys()]) {
    const [from, to] = [path.join(source, file), path.join(dir, file)];
    await fs.mkdir(path.dirname(to), { recursive: true });
    const text = written.get(file) ?? (file === lockFile ? adaptLock(await fs.readFile(from, 'utf8'), registry) : null);
    await (text === null ? fs.copyFile(from, to) : fs.writeFile(to, text));
  }
}

export function readSettings(repo: Repository, commit: string): Promise<Map<string, string>> {
  return repo.readAll(commit, SETTINGS_FILES);
}
