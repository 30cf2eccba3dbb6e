import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { digestOf } from '../digest.ts';
import { product } from '../product.ts';
import { removeTree } from './scratch.ts';

export { trimCache } from './trim-cache.ts';

/** Results kept between runs. Entries appear whole or not at all, so runs can share one cache. */
export interface Cache {
  dir: string;
  /** A JSON value that this build of the product stored. A damaged entry reads as missing. */
  get<Value>(kind: string, key: unknown): Promise<Value | undefined>;
  set(kind: string, key: unknown, value: unknown): Promise<void>;
  /** A stored folder. If there is none, `make` returns a scratch folder, which is moved in. Never write to it. */
  folder(kind: string, key: unknown, make: () => Promise<string>): Promise<string>;
}

const UNUSED_MS = 14 * 24 * 3600 * 1000;

export function defaultCacheDir(env: NodeJS.ProcessEnv = process.env): string {
  return env.PAIR_VERIFY_CACHE || path.join(env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'pair-verify');
}

/** Drops the entries of a folder that no run has used for two weeks. */
export async function prune(dir: string): Promise<void> {
  for (const name of await fs.readdir(dir)) {
    const stats = await fs.stat(path.join(dir, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > UNUSED_MS) await removeTree(path.join(dir, name));
  }
}

/** Marks an entry as used now, which also keeps `trimCache` from it. False if there is no such entry. */
function touch(entry: string): Promise<boolean> {
  return fs.utimes(entry, new Date(), new Date()).then(
    () => true,
    () => false,
  );
}

export function openCache(dir: string): Cache {
  const { build } = product();
  const fileOf = (kind: string, key: unknown): string => path.join(dir, kind, `${digestOf([build, key])}.json`);

  async function moveIn(draft: string, entry: string): Promise<void> {
    await fs.mkdir(path.dirname(entry), { recursive: true });
    await fs.rename(draft, entry).catch((error: unknown) => {
      // Another run stored the same entry first.
      if (!existsSync(entry)) throw error;
    });
    await prune(path.dirname(entry));
  }

  return {
    dir,
    async get(kind, key) {
      const file = fileOf(kind, key);
      await touch(file);
      return fs
        .readFile(file, 'utf8')
        .then(JSON.parse)
        .catch(() => undefined);
    },
    async set(kind, key, value) {
      await fs.mkdir(dir, { recursive: true });
      const draft = path.join(dir, `${crypto.randomUUID()}.draft`);
      await fs.writeFile(draft, JSON.stringify(value));
      await moveIn(draft, fileOf(kind, key));
    },
    async folder(kind, key, make) {
      const entry = path.join(dir, kind, digestOf(key));
      if (await touch(entry)) return entry;
      const draft = await make();
      await touch(draft);
      await moveIn(draft, entry);
      return entry;
    },
  };
}
