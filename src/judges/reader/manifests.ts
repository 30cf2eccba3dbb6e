import { posix } from 'node:path';
import type { Frozen } from '../../freeze/freeze.ts';
import { parseManifest } from '../../freeze/manifests.ts';

export type Manifest = Record<string, unknown>;

/** The folders that hold a file, nearest first. The root is `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Every package.json of the head, by its folder. */
export async function readManifests({ repo, head }: Frozen): Promise<Map<string, Manifest>> {
  const paths = [...(await repo.list(head)).keys()].filter((path) => posix.basename(path) === 'package.json');
  const manifests = new Map<string, Manifest>();
  for (const [path, text] of await repo.readAll(head, paths)) {
    const manifest = parseManifest(text);
    if (manifest) manifests.set(posix.dirname(path), manifest);
  }
  return manifests;
}

/** Nearest first. */
export function manifestsAbove(path: string, manifests: Map<string, Manifest>): Manifest[] {
  return foldersAbove(path)
    .map((folder) => manifests.get(folder))
    .filter((manifest) => manifest !== undefined);
}
