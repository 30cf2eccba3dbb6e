import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { digestOf } from '../digest.ts';

export const HEARTBEAT_MS = 60_000;
/** We cannot see the processes of another machine or container, so its run is over once it has been silent this long. */
const SILENT_MS = 60 * HEARTBEAT_MS;
const NAME = /^run-(\w+)-(\d+)-(\d*)-(\d+)-/;
/** In /proc/PID/stat, counted from after the program's name. */
const START_TIME_FIELD = 19;

/** The scratch folder of one run. Its name tells which process owns it. */
export interface RunFolder {
  dir: string;
  live: boolean;
  startedMs: number;
}

/** Equal for two processes that mean the same thing by a process id. */
async function place(): Promise<string> {
  const namespace = await fs.readlink('/proc/self/ns/pid').catch(() => '');
  return digestOf([os.hostname(), namespace]).slice(0, 8);
}

/** Tells a process from a later one with the same id. Empty if there is no such process, or no /proc. */
async function birthOf(pid: number | string): Promise<string> {
  const stat = await fs.readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ')[START_TIME_FIELD] ?? '';
}

export async function runFolderPrefix(): Promise<string> {
  return `run-${await place()}-${process.pid}-${await birthOf(process.pid)}-${Date.now()}-`;
}

export async function runFolders(parent: string): Promise<RunFolder[]> {
  const [names, here] = await Promise.all([fs.readdir(parent).catch(() => []), place()]);
  const folders: RunFolder[] = [];
  for (const name of names.filter((one) => one.startsWith('run-'))) {
    const dir = path.join(parent, name);
    const stats = await fs.lstat(dir).catch(() => undefined);
    if (!stats) continue;
    const [, where, pid = '', birth, started = 0] = NAME.exec(name) ?? [];
    const live = where === here && birth ? birth === (await birthOf(pid)) : Date.now() - stats.mtimeMs < SILENT_MS;
    folders.push({ dir, live, startedMs: Number(started) });
  }
  return folders;
}
