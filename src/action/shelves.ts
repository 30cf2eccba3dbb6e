import fs from 'node:fs/promises';
import path from 'node:path';
import { restoreCache, saveCache } from '@actions/cache';
import { context } from '@actions/github';
import { product } from '../product.ts';
import { removeTree } from '../workspace/scratch.ts';
import type { Shelf } from './cache.ts';
import { tryTo } from './log.ts';

function prefixOf({ name }: Shelf): string {
  const machine = [process.env.ImageOS ?? process.platform, process.arch];
  return `${['pair-verify', product().build, ...machine, name].join('-')}-`;
}

function pathsOf(dir: string, { kinds }: Shelf): string[] {
  return kinds.map((kind) => path.join(dir, kind));
}

/** The paths of the entries that the shelf's folders hold now. */
export async function entriesOf(dir: string, shelf: Shelf): Promise<string[]> {
  const listed = pathsOf(dir, shelf).map(async (folder) => {
    const names = await fs.readdir(folder).catch(() => []);
    return names.map((name) => path.join(folder, name));
  });
  return (await Promise.all(listed)).flat();
}

/** Restores the newest copy. An archive that breaks off leaves half an install, which must not pass for a whole one. */
export async function restore(dir: string, shelf: Shelf): Promise<void> {
  const [paths, prefix] = [pathsOf(dir, shelf), prefixOf(shelf)];
  const restored = await tryTo('restore the cache', () => restoreCache(paths, `${prefix}newest`, [prefix]));
  if (!restored) await Promise.all(paths.map(removeTree));
}

/** A key can be written only once, so each copy has its own. */
export async function save(dir: string, shelf: Shelf): Promise<void> {
  await saveCache(pathsOf(dir, shelf), `${prefixOf(shelf)}${context.runId}-${context.runAttempt}`);
}
