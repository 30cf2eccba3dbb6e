import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { brotliDecompress } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';
import { fromPglite } from 'pg-boss';
import { distDir } from '../product.ts';
import type { Connection } from './database.ts';
import { lockFolder } from './lock.ts';

// Its types come only with those of browsers.
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };

async function unpack(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return promisify(brotliDecompress)(await fs.readFile(path.join(distDir(), 'pglite', `${name}.br`)));
}

/** PostgreSQL inside this process. Two processes on one folder would silently lose jobs, hence the lock. */
export async function openEmbedded(dataDir: string): Promise<Connection> {
  const unlock = lockFolder(dataDir);
  const [pgliteWasmModule, initdbWasmModule, fsBundle] = await Promise.all([
    unpack('pglite.wasm').then(WebAssembly.compile),
    unpack('initdb.wasm').then(WebAssembly.compile),
    unpack('pglite.data').then((bytes) => new Blob([bytes])),
  ]);
  const open = (dir: string): Promise<PGlite> => PGlite.create(dir, { pgliteWasmModule, initdbWasmModule, fsBundle });

  const dir = path.join(dataDir, 'queue');
  if (!existsSync(dir)) {
    // Made aside, so that a kill during the first start leaves no half-made database.
    const draft = `${dir}.new`;
    await fs.rm(draft, { recursive: true, force: true });
    await (await open(draft)).close();
    await fs.rename(draft, dir);
  }
  const pglite = await open(dir);
  return {
    options: { db: fromPglite(pglite), backend: 'pglite' },
    // PGlite has no background processes, so nothing else reclaims rows or shortens the log.
    async tidy() {
      await pglite.exec('VACUUM');
      await pglite.exec('CHECKPOINT');
    },
    close: () => pglite.close().finally(unlock),
  };
}
