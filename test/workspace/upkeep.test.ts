import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { withRun } from '../../src/run.ts';
import { openCache, trimCache } from '../../src/workspace/cache.ts';
import { openScratch, scratchDirOf, sweepScratch } from '../../src/workspace/scratch.ts';
import { tempDir, writeFiles } from '../support/repository.ts';
import { operator } from '../support/run.ts';

const MB = 2 ** 20;

function age(file: string, hours: number) {
  const then = new Date(Date.now() - hours * 3600_000);
  fs.utimesSync(file, then, then);
}

/** Three entries of a megabyte, the oldest first. */
async function filledCache() {
  const cache = openCache(tempDir());
  const use = (key: number) =>
    cache.folder('installs', key, async () => {
      const dir = tempDir();
      writeFiles(dir, { data: Buffer.alloc(MB, 1) });
      return dir;
    });
  const entries = [await use(0), await use(1), await use(2)];
  for (const [n, entry] of entries.entries()) age(entry, 3 - n);
  return { cache, use, kept: () => entries.map((entry) => fs.existsSync(entry)) };
}

test('trimming drops the least recently used entries, and no more than it must', async () => {
  const { cache, use, kept } = await filledCache();
  await trimCache(cache.dir, 4 * MB);
  expect(kept()).toEqual([true, true, true]);
  await use(0);
  await trimCache(cache.dir, 2.5 * MB);
  expect(kept()).toEqual([true, false, true]);
});

test('trimming keeps what a live run has used, until that run ends', async () => {
  const { cache, use, kept } = await filledCache();
  await withRun('.', { operator: operator({ cacheDir: cache.dir }) }, async () => {
    await use(0);
    await trimCache(cache.dir, 0);
    expect(kept()).toEqual([true, false, false]);
  });
  await trimCache(cache.dir, 0);
  expect(kept()).toEqual([false, false, false]);
});

test.each([
  ['sweeping', sweepScratch],
  ['the next run', (cacheDir: string) => withRun('.', { operator: operator({ cacheDir }) }, async () => {})],
])('%s removes the folders of dead runs only', async (_, sweep) => {
  const cacheDir = tempDir();
  const parent = scratchDirOf(cacheDir);
  const scratch = await openScratch(parent);
  const [live = ''] = fs.readdirSync(parent);
  const dead = live.replace(`-${process.pid}-`, `-${spawnSync('true').pid}-`);
  const reusedId = live.replace(new RegExp(`-${process.pid}-\\d+`), `-${process.pid}-1`);
  const [elsewhere, silent] = ['run-far-1-1-1-a', 'run-far-1-1-1-b'];
  for (const name of [dead, reusedId, elsewhere, silent]) writeFiles(path.join(parent, name), { 'a/b': '' });
  for (const name of [live, silent]) age(path.join(parent, name), 2);
  await sweep(cacheDir);
  expect(fs.readdirSync(parent).sort()).toEqual([live, elsewhere].sort());
  await scratch.close();
});

test('a cache that does not exist yet needs no upkeep', async () => {
  const dir = path.join(tempDir(), 'none');
  await Promise.all([trimCache(dir, 0), sweepScratch(dir)]);
  expect(fs.existsSync(dir)).toBe(false);
});
