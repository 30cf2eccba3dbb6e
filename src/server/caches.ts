import fs from 'node:fs/promises';
import path from 'node:path';
import { trimCache } from '../workspace/cache.ts';
import type { Operator } from '../workspace/operator.ts';
import { removeTree, sweepScratch } from '../workspace/scratch.ts';
import type { Settings } from './settings.ts';

const DAY_MS = 86_400_000;

/** What a job of this repository may use. No two repositories share a cache. */
export async function operatorFor(settings: Settings, repository: number): Promise<Operator> {
  const cacheDir = path.join(settings.DATA_DIR, 'cache', `${repository}`);
  await fs.mkdir(cacheDir, { recursive: true, mode: 0o700 });
  await fs.utimes(cacheDir, new Date(), new Date());
  return {
    cacheDir,
    sandbox: true,
    variables: {},
    toolCaches: [],
    limits: {
      memoryMb: settings.MEMORY_MB,
      processes: settings.PROCESSES,
      diskMb: settings.DISK_MB,
      commandSeconds: settings.COMMAND_SECONDS,
    },
    publicNetworkOnly: { registries: settings.REGISTRIES },
    forbidPolicyNetwork: !settings.ALLOW_POLICY_NETWORK,
  };
}

/** Removes the caches of idle repositories, and holds the others to their size. */
export async function tidyCaches({ DATA_DIR, CACHE_MB, RETENTION_DAYS }: Settings): Promise<void> {
  const root = path.join(DATA_DIR, 'cache');
  await fs.mkdir(root, { recursive: true, mode: 0o700 });
  for (const name of await fs.readdir(root)) {
    const dir = path.join(root, name);
    if (Date.now() - (await fs.stat(dir)).mtimeMs > RETENTION_DAYS * DAY_MS) {
      await removeTree(dir);
      continue;
    }
    await sweepScratch(dir);
    await trimCache(dir, CACHE_MB * 2 ** 20);
  }
}
