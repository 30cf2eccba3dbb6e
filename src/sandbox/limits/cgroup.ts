import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Limits } from '../sandbox.ts';

const ROOT = '/sys/fs/cgroup';
const PREFIX = 'pair-verify-task-';
/** A version 2 group that holds processes cannot share out memory, so the operator starts us in a leaf of this name. */
const OUR_LEAF = 'pair-verify';
const LEFT_OVER_MS = 60_000;

/** The kernel's own caps on one task. */
export interface Cgroup {
  /** A process joins by writing its id to this file. */
  members: string;
  /** The limit at which the kernel has stepped in, if any. */
  passed(): Promise<keyof Limits | undefined>;
  close(): Promise<void>;
}

/** Where we may make groups, given /proc/self/cgroup. It always lies inside the part of the tree that is ours. */
export function cgroupHome(membership: string): { dir: string; unified: boolean } | undefined {
  const pids = /^\d+:pids:(.*)$/m.exec(membership)?.[1];
  if (pids) return { dir: path.join(ROOT, 'pids', pids), unified: false };
  const own = /^0::(.*)$/m.exec(membership)?.[1] ?? '';
  return path.basename(own) === OUR_LEAF ? { dir: path.join(ROOT, path.dirname(own)), unified: true } : undefined;
}

/** Those of killed runs. The kernel refuses to remove a group that still holds a process. */
async function removeLeftOver(home: string): Promise<void> {
  for (const name of await fs.readdir(home)) {
    const isOld = name.startsWith(PREFIX) && Date.now() - Number.parseInt(name.slice(PREFIX.length), 10) > LEFT_OVER_MS;
    if (isOld) await fs.rmdir(path.join(home, name)).catch(() => {});
  }
}

/** Undefined where this machine gives us no cgroups. */
export async function openCgroup(limits: Limits): Promise<Cgroup | undefined> {
  const home = cgroupHome(await fs.readFile('/proc/self/cgroup', 'utf8').catch(() => ''));
  if (!home) return undefined;
  const dir = path.join(home.dir, `${PREFIX}${Date.now()}-${crypto.randomUUID()}`);
  const set = (name: string, value: number | string): Promise<void> =>
    fs.writeFile(path.join(dir, name), String(value), { flag: 'r+' });
  const read = (name: string): Promise<string> => fs.readFile(path.join(dir, name), 'utf8').catch(() => '');
  try {
    await removeLeftOver(home.dir);
    await fs.mkdir(dir);
    if (home.unified) {
      await set('../cgroup.subtree_control', '+memory +pids');
      await set('memory.max', `${limits.memoryMb}M`);
      // A kernel without swap has no such file.
      await set('memory.swap.max', 0).catch(() => {});
    }
    await set('pids.max', limits.processes);
  } catch {
    await fs.rmdir(dir).catch(() => {});
    return undefined;
  }
  return {
    members: path.join(dir, 'cgroup.procs'),
    async passed() {
      if (/^max [1-9]/m.test(await read('pids.events'))) return 'processes';
      return /^oom_kill [1-9]/m.test(await read('memory.events')) ? 'memoryMb' : undefined;
    },
    async close() {
      // Killed processes take a moment to leave.
      for (let tries = 0; tries < 20 && (await read('cgroup.procs')); tries++) await sleep(25);
      await fs.rmdir(dir).catch(() => {});
    },
  };
}
