import path from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { messageOf } from '../../errors.ts';
import type { Repository } from '../../freeze/repository.ts';
import { type Fields, fieldsOf, parseYaml, textOf } from './fields.ts';

/** `yarn` is Yarn 1, and `berry` every later Yarn. */
export type Manager = 'npm' | 'pnpm' | 'yarn' | 'berry';

export interface Package {
  /** From the repository's root, which is `.`. */
  dir: string;
  manifest: Fields;
  scripts: Record<string, string>;
  /** Every kind of dependency, as name and version range. */
  dependencies: [string, string][];
  /** Why the package.json cannot be read. It then counts as empty. */
  broken?: string;
}

/** What a commit says about its Node packages. */
export interface Project {
  manager: Manager;
  /** The version in the `packageManager` field. */
  pinned?: string;
  lockFile?: string;
  root: Package;
  /** Each after the workspaces that it depends on. */
  workspaces: Package[];
}

const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'npm-shrinkwrap.json': 'npm',
  'package-lock.json': 'npm',
  'yarn.lock': 'yarn',
} as const;
export const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const PINNED = /^(npm|pnpm|yarn)@(\d+\.\d+\.\d+(?:-[\w.]+)?)?/;

export function programOf(manager: Manager): string {
  return manager === 'berry' ? 'yarn' : manager;
}

export function textEntries(value: unknown): [string, string][] {
  return Object.entries(fieldsOf(value)).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}

export function parsePackage(dir: string, text = '{}'): Package {
  try {
    const manifest = fieldsOf(JSON.parse(text));
    const dependencies = DEPENDENCY_FIELDS.flatMap((field) => textEntries(manifest[field]));
    return { dir, manifest, scripts: Object.fromEntries(textEntries(manifest.scripts)), dependencies };
  } catch (error) {
    return { ...parsePackage(dir), broken: `${path.posix.join(dir, 'package.json')} is not JSON: ${messageOf(error)}` };
  }
}

function inDependencyOrder(packages: Package[]): Package[] {
  const byName = new Map(packages.map((one) => [one.manifest.name, one]));
  const seen = new Set<Package>();
  const visit = (one: Package | undefined): Package[] => {
    if (!one || seen.has(one)) return [];
    seen.add(one);
    return [...one.dependencies.flatMap(([name]) => visit(byName.get(name))), one];
  };
  return packages.flatMap(visit);
}

async function readWorkspaces(repo: Repository, commit: string, declared: unknown): Promise<Package[]> {
  const listed = z.array(z.string().max(1000)).safeParse(fieldsOf(declared).packages ?? declared).data ?? [];
  const manifestsOf = (glob: string): string => path.posix.join(glob, 'package.json');
  const wanted = listed.filter((glob) => !glob.startsWith('!')).map(manifestsOf);
  if (wanted.length === 0) return [];
  const excluded = listed.filter((glob) => glob.startsWith('!')).map((glob) => manifestsOf(glob.slice(1)));
  const isWorkspace = picomatch(wanted, { ignore: [...excluded, '**/node_modules/**'] });
  const files = [...(await repo.list(commit)).keys()].filter((file) => file.endsWith('/package.json'));
  const texts = await repo.readAll(
    commit,
    files.filter((file) => isWorkspace(file)),
  );
  return inDependencyOrder([...texts].map(([file, text]) => parsePackage(path.posix.dirname(file), text)));
}

/** Never throws for what the commit holds. One without a package.json reads as an empty npm project. */
export async function readProject(repo: Repository, commit: string): Promise<Project> {
  const files = await repo.list(commit);
  const texts = await repo.readAll(commit, ['package.json', 'pnpm-workspace.yaml', 'yarn.lock']);
  const root = parsePackage('.', texts.get('package.json'));
  const [, named, pinned] = PINNED.exec(textOf(root.manifest.packageManager)) ?? [];
  const locks = Object.entries(LOCK_FILES).filter(([file, owner]) => files.has(file) && owner === (named ?? owner));
  const [lockFile, locked] = locks[0] ?? [];
  const configured = files.has('pnpm-workspace.yaml') ? 'pnpm' : files.has('.yarnrc.yml') ? 'yarn' : 'npm';
  const program = (named ?? locked ?? configured) as Manager;
  const isBerry = pinned ? !pinned.startsWith('1.') : (texts.get('yarn.lock')?.includes('\n__metadata:') ?? !named);
  const declared = program === 'pnpm' ? await parseYaml(texts.get('pnpm-workspace.yaml')) : root.manifest.workspaces;
  return {
    manager: program === 'yarn' && isBerry ? 'berry' : program,
    pinned,
    lockFile,
    root,
    workspaces: await readWorkspaces(repo, commit, declared),
  };
}
