import fs from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { messageOf, WrongCall } from '../errors.ts';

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

/** `parent` shares a file system with the cache, so that a finished folder can move there in one step. */
export async function openScratch(parent: string): Promise<Scratch> {
  await fs.mkdir(parent, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new WrongCall(`The cache folder cannot be written (${messageOf(error)}). Name another in PAIR_VERIFY_CACHE.`);
  });
  const root = await fs.mkdtemp(path.join(parent, 'run-'));
  const removals: Promise<void>[] = [];
  let closed = false;
  return {
    make: () => (closed ? Promise.reject(new Error('The run is over.')) : fs.mkdtemp(`${root}/`)),
    discard: (dir) => void removals.push(removeTree(dir)),
    async close() {
      closed = true;
      await Promise.all(removals);
      await removeTree(root);
    },
  };
}
