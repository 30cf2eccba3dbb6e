import fs from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { messageOf, WrongCall } from '../errors.ts';
import { HEARTBEAT_MS, runFolderPrefix, runFolders } from './run-folders.ts';

/** Throwaway folders for one run. */
export interface Scratch {
  make(): Promise<string>;
  /** Starts removing a folder now, to free the disk. */
  discard(dir: string): void;
  /** Removes them all. */
  close(): Promise<void>;
}

/** Also removes what a test, or the kernel's overlay, left without permissions. */
export async function removeTree(dir: string): Promise<void> {
  await execa('sh', ['-c', 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }', dir], { reject: false });
}

export function scratchDirOf(cacheDir: string): string {
  return path.join(cacheDir, 'scratch');
}

/** Removes what killed runs left in a cache. Runs that are still going keep theirs. */
export async function sweepScratch(cacheDir: string): Promise<void> {
  for (const { dir, live } of await runFolders(scratchDirOf(cacheDir))) if (!live) await removeTree(dir);
}

/** `parent` shares a file system with the cache, so that a finished folder can move there in one step. */
export async function openScratch(parent: string): Promise<Scratch> {
  await fs.mkdir(parent, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new WrongCall(`The cache folder cannot be written (${messageOf(error)}). Name another in PAIR_VERIFY_CACHE.`);
  });
  const root = await fs.mkdtemp(path.join(parent, await runFolderPrefix()));
  const beat = (): Promise<void> => fs.utimes(root, new Date(), new Date()).catch(() => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  const removals: Promise<void>[] = [];
  let closed = false;
  return {
    make: () => (closed ? Promise.reject(new Error('The run is over.')) : fs.mkdtemp(`${root}/`)),
    discard: (dir) => void removals.push(removeTree(dir)),
    async close() {
      closed = true;
      clearInterval(heartbeat);
      await Promise.all(removals);
      await removeTree(root);
    },
  };
}
