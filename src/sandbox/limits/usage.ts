// What a task uses, read from outside. `root` is the sandbox's root as the host's /proc shows it.
import fs from 'node:fs/promises';
import { execa } from 'execa';
import { MEMORY_FOLDERS } from '../sandbox.ts';

/** A task can take the permissions off its own folders, so they are measured with the right to read them anyway. */
const READER = '--unshare-user --uid 0 --gid 0 --cap-add CAP_DAC_READ_SEARCH --ro-bind / / --die-with-parent'.split(
  ' ',
);

function sum(numbers: number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}

function field(text: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0);
}

/** Empty for a process that has just ended. */
function read(file: string): Promise<string> {
  return fs.readFile(file, 'utf8').catch(() => '');
}

/** The folders in /proc of the sandbox's processes. */
export async function processesIn(root: string): Promise<string[]> {
  const names = await fs.readdir(`${root}/proc`);
  return names.filter((name) => /^\d+$/.test(name)).map((name) => `${root}/proc/${name}`);
}

/** Cheap to read. `bytes` is an upper bound, since a page that processes share counts once for each. */
export async function roughUse(processes: string[]): Promise<{ threads: number; bytes: number }> {
  let [threads, kilobytes] = [0, 0];
  for (const dir of processes) {
    const status = await read(`${dir}/status`);
    threads += field(status, 'Threads');
    kilobytes += field(status, 'RssAnon') + field(status, 'RssShmem') + field(status, 'VmSwap');
  }
  return { threads, bytes: kilobytes * 1024 };
}

/** Counts each page once. Shared memory is apart, since most of it is also a file in /dev/shm. */
export async function exactMemory(processes: string[]): Promise<{ own: number; shared: number }> {
  let [own, shared] = [0, 0];
  for (const dir of processes) {
    // A process can hide its map from us, but not its status.
    const text = (await read(`${dir}/smaps_rollup`)) + (await read(`${dir}/status`));
    const isExact = text.includes('\nPss_Anon:');
    own += isExact ? field(text, 'Pss_Anon') + field(text, 'SwapPss') : field(text, 'RssAnon') + field(text, 'VmSwap');
    shared += field(text, isExact ? 'Pss_Shmem' : 'RssShmem');
  }
  return { own: own * 1024, shared: shared * 1024 };
}

/** An empty file takes about a kilobyte of the kernel's memory. */
export async function bytesInMemoryFolders(root: string): Promise<number> {
  const all = await Promise.all(MEMORY_FOLDERS.map((folder) => fs.statfs(root + folder).catch(() => undefined)));
  return sum(all.map((one) => (one ? (one.blocks - one.bfree) * one.bsize + (one.files - one.ffree) * 1024 : 0)));
}

/** Files that are open and have no name, which no folder shows. */
export async function bytesInNamelessFiles(processes: string[]): Promise<number> {
  const sizes = new Map<string, number>();
  for (const dir of processes) {
    for (const descriptor of await fs.readdir(`${dir}/fd`).catch(() => [])) {
      const stats = await fs.stat(`${dir}/fd/${descriptor}`).catch(() => undefined);
      if (stats?.isFile() && stats.nlink === 0) sizes.set(`${stats.dev} ${stats.ino}`, stats.blocks * 512);
    }
  }
  return sum([...sizes.values()]);
}

export async function bytesOnDisk(dirs: string[]): Promise<number> {
  // It fails for a file that goes away under it, and still gives the total.
  const { stdout } = await execa('bwrap', [...READER, 'du', '-skc', ...dirs], { reject: false, stderr: 'ignore' });
  return Number.parseInt(stdout.slice(stdout.lastIndexOf('\n') + 1), 10) * 1024;
}
