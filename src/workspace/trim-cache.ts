import { existsSync, lstatSync, renameSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { runFolders } from './run-folders.ts';
import { openScratch, scratchDirOf } from './scratch.ts';

/** Some file systems round times down. */
const CLOCK_SLACK_MS = 2000;

interface Entry {
  file: string;
  bytes: number;
  usedMs: number;
}

async function bytesIn(dir: string): Promise<number> {
  const { stdout } = await execa('du', ['-sk', dir], { reject: false, stderr: 'ignore' });
  return (Number.parseInt(stdout, 10) || 0) * 1024;
}

async function entriesOf(cacheDir: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const kind of await fs.readdir(cacheDir).catch(() => [])) {
    const dir = path.join(cacheDir, kind);
    if (dir === scratchDirOf(cacheDir)) continue;
    for (const name of await fs.readdir(dir).catch(() => [])) {
      const file = path.join(dir, name);
      const stats = await fs.lstat(file).catch(() => undefined);
      if (!stats) continue;
      const bytes = stats.isDirectory() ? await bytesIn(file) : stats.blocks * 512;
      entries.push({ file, bytes, usedMs: stats.mtimeMs });
    }
  }
  return entries;
}

/** Moves an entry away in one step, so that no run finds half of it. False if a run has come for it meanwhile. */
function takeOut({ file, usedMs }: Entry, to: string): boolean {
  const isUntouched = (at: string): boolean => lstatSync(at).mtimeMs === usedMs;
  try {
    if (!isUntouched(file)) return false;
    renameSync(file, to);
    if (isUntouched(to)) return true;
    renameSync(to, file);
    return false;
  } catch {
    // Another trim may have been first.
    return !existsSync(file);
  }
}

/**
 * Drops the least recently used entries of one cache until it fits. An entry that was used since the oldest live run
 * began is kept, so the cache can stay too large until that run ends.
 */
export async function trimCache(cacheDir: string, maxBytes: number): Promise<void> {
  const entries = (await entriesOf(cacheDir)).sort((a, b) => a.usedMs - b.usedMs);
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= maxBytes) return;
  const runs = (await runFolders(scratchDirOf(cacheDir))).filter(({ live }) => live);
  const inUseSince = Math.min(...runs.map(({ startedMs }) => startedMs)) - CLOCK_SLACK_MS;
  const scratch = await openScratch(scratchDirOf(cacheDir));
  try {
    const bin = await scratch.make();
    for (const [n, entry] of entries.entries()) {
      if (total <= maxBytes || entry.usedMs >= inUseSince) break;
      if (takeOut(entry, path.join(bin, String(n)))) total -= entry.bytes;
    }
  } finally {
    await scratch.close();
  }
}
