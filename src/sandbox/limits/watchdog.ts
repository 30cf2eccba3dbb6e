import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Limits } from '../sandbox.ts';
import type { Cgroup } from './cgroup.ts';
import * as usage from './usage.ts';

export const MB = 2 ** 20;
const MEMORY_EVERY_MS = 100;
const DISK_EVERY_MS = 1000;
/** A slow measurement is followed by a pause this many times as long, which bounds the watchdog's share of a core. */
const PAUSE_FACTOR = 4;
const LONGEST_PAUSE_MS = 10_000;
/** Far longer than a sandbox takes to start or to end. */
const LONGEST_UNSEEN_MS = 30_000;

export interface Watched {
  limits: Limits;
  cgroup: Cgroup | undefined;
  /** Where bubblewrap tells the id of the sandbox's first process. */
  infoFile: string;
  /** Host folders that the task can write to. */
  diskFolders: string[];
}

type Passed = keyof Limits | undefined;

/** Undefined before the sandbox stands, when its root is still the host's, and after it has ended. */
async function lookInside({ infoFile }: Watched): Promise<{ root: string; processes: string[] } | undefined> {
  try {
    const pid = /"child-pid": (\d+),/.exec(await fs.readFile(infoFile, 'utf8'))?.[1];
    if (!pid) return undefined;
    const root = `/proc/${pid}/root`;
    await fs.stat(`${root}/pair-verify/command.sh`);
    return { root, processes: await usage.processesIn(root) };
  } catch {
    return undefined;
  }
}

async function checkMemory(watched: Watched): Promise<Passed> {
  const { limits, cgroup } = watched;
  const [byKernel, inside] = await Promise.all([cgroup?.passed(), lookInside(watched)]);
  if (byKernel || !inside) return byKernel;
  if (inside.processes.length > limits.processes) return 'processes';
  const { threads, bytes } = await usage.roughUse(inside.processes);
  if (threads > limits.processes) return 'processes';
  const files = await usage.bytesInMemoryFolders(inside.root);
  if (files > limits.diskMb * MB) return 'diskMb';
  if (bytes + files <= limits.memoryMb * MB) return undefined;
  const { own, shared } = await usage.exactMemory(inside.processes);
  return own + Math.max(shared, files) > limits.memoryMb * MB ? 'memoryMb' : undefined;
}

async function checkDisk(watched: Watched): Promise<Passed> {
  let bytes = await usage.bytesOnDisk(watched.diskFolders);
  if (Number.isNaN(bytes)) throw new Error("The sandbox's use of the disk could not be measured.");
  const inside = await lookInside(watched);
  if (inside) {
    bytes += await usage.bytesInMemoryFolders(inside.root);
    bytes += await usage.bytesInNamelessFiles(inside.processes);
  }
  return bytes > watched.limits.diskMb * MB ? 'diskMb' : undefined;
}

async function repeat(check: () => Promise<Passed>, everyMs: number, over: AbortSignal): Promise<Passed> {
  let pauseMs = everyMs;
  while (await sleep(pauseMs, true, { signal: over }).catch(() => false)) {
    const started = performance.now();
    const passed = await check();
    if (passed) return passed;
    pauseMs = Math.min(Math.max(everyMs, (performance.now() - started) * PAUSE_FACTOR), LONGEST_PAUSE_MS);
  }
  return undefined;
}

/** Throws for a task that runs where we cannot look, since it would have no limits. */
function sightCheck(watched: Watched): () => Promise<undefined> {
  let unseenMs = 0;
  return async () => {
    unseenMs = (await lookInside(watched)) ? 0 : unseenMs + DISK_EVERY_MS;
    if (unseenMs > LONGEST_UNSEEN_MS) throw new Error("The sandbox's processes cannot be watched through /proc.");
  };
}

/** Resolves with the first limit that the task passes, or with nothing once it is `over`. */
export function watch(watched: Watched, over: AbortSignal): Promise<Passed> {
  return Promise.race([
    repeat(() => checkMemory(watched), MEMORY_EVERY_MS, over),
    repeat(() => checkDisk(watched), DISK_EVERY_MS, over),
    repeat(sightCheck(watched), DISK_EVERY_MS, over),
  ]);
}

/** For a task that ended between two looks. */
export async function lastLook(watched: Watched): Promise<Passed> {
  return (await watched.cgroup?.passed()) ?? checkDisk(watched);
}
