import fs from 'node:fs/promises';
import path from 'node:path';
import { Unverifiable } from '../errors.ts';
import { hostView } from './host-view.ts';
import { LINGER_ON_FAILURE, rlimits, sealed, superviseWithin, tmpfsSize, WATCHABLE } from './limits/limited.ts';
import {
  type Disk,
  type Limits,
  MEMORY_FOLDERS,
  mountVariable,
  type Outcome,
  type Sandbox,
  type Task,
} from './sandbox.ts';
import { supervise } from './supervise.ts';

export interface BubblewrapOptions {
  /** Host folders to show read-only, at their own path. */
  toolCaches: string[];
  /** Host folders that must stay unseen even if they lie under /usr. */
  hidden: string[];
  /** Copy the layers even where an overlay would work. */
  copy?: boolean;
  limits?: Limits;
}

const BOX = '/box';
/** The repository's root inside. It is the same for every tree, so that paths in results compare. */
export const REPO_INSIDE = `${BOX}/repo`;

const IDENTITY = {
  passwd: `root:x:0:0::/:/bin/sh\nrunner:x:1000:1000::${BOX}/home:/bin/sh\n`,
  group: 'root:x:0:\nrunner:x:1000:\n',
  hosts: '127.0.0.1 localhost sandbox\n::1 localhost\n',
};
/** Not root, which PostgreSQL and browsers refuse. A private pid namespace ends every child along with the first. */
const ISOLATION =
  '--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL --hostname sandbox --die-with-parent --new-session'.split(
    ' ',
  );
/** /proc is read-only because its kernel settings go by the real user, who may be root. */
const PRIVATE_FOLDERS = '--proc /proc --remount-ro /proc --dev /dev'.split(' ');
/** Bubblewrap mounts overlays itself only from 0.11, so an outer one, which runs no foreign code, mounts ours. */
const MOUNTER = '--unshare-user --uid 0 --gid 0 --cap-add ALL --dev-bind / / --die-with-parent'.split(' ');
const MOUNT_OVERLAY =
  'mount -t overlay overlay -o "lowerdir=$0,upperdir=box,workdir=work,userxattr,volatile" merged && exec "$@"';
const COPY_LAYERS = `for layer in /layers/*; do cp -a --reflink=auto --remove-destination "$layer/." ${BOX} || exit 125; done; `;

function layerName(n: number): string {
  return String(n).padStart(3, '0');
}

async function prepareScratch({ layers, scratch }: Disk): Promise<void> {
  const folders = ['box/repo', 'box/home', 'work', 'merged'];
  await Promise.all([
    ...folders.map((folder) => fs.mkdir(path.join(scratch, folder), { recursive: true })),
    ...Object.entries(IDENTITY).map(([name, text]) => fs.writeFile(path.join(scratch, name), text)),
    // Mount options cannot hold every path, so they name the layers by these links.
    ...layers.map((layer, n) => fs.symlink(layer, path.join(scratch, layerName(n)))),
  ]);
}

/** Variables travel in a file that the shell inside reads, so none shows on a command line or reaches the mounter. */
function exportScript(env: Record<string, string>): string {
  return Object.entries(env)
    .map(([name, value]) => `export ${name}='${value.replaceAll("'", "'\\''")}'\n`)
    .join('');
}

function bubblewrap(options: BubblewrapOptions, overlay: boolean): Sandbox {
  const host = hostView(options.toolCaches, options.hidden, process.env);
  const { limits } = options;
  const memoryFolders = MEMORY_FOLDERS.flatMap((dir) => [...(limits ? tmpfsSize(limits) : []), '--tmpfs', dir]);

  async function run(task: Task, disk: Disk): Promise<Outcome & { layers: string[] }> {
    await prepareScratch(disk);
    const own = (name: string): string => path.join(disk.scratch, name);
    const mounts = Object.entries(task.mounts ?? {}).map(([name, mount]) => ({
      ...mount,
      name,
      at: `/pair-verify/${name}`,
    }));
    const env = {
      ...host.env,
      HOME: `${BOX}/home`,
      USER: 'runner',
      LANG: 'C.UTF-8',
      ...task.env,
      ...Object.fromEntries(mounts.map(({ name, at }) => [mountVariable(name), at])),
    };
    await fs.writeFile(own('env'), exportScript(env), { mode: 0o600 });
    await fs.writeFile(own('command'), task.command);
    const overlaid = overlay && disk.layers.length > 0;
    const copied = overlay ? [] : disk.layers;
    const inner = [
      ...['bwrap', ...ISOLATION, ...(limits ? WATCHABLE : []), ...PRIVATE_FOLDERS, ...memoryFolders, ...host.args],
      ...Object.keys(IDENTITY).flatMap((name) => [
        '--ro-bind',
        task.network && name === 'hosts' ? '/etc/hosts' : own(name),
        `/etc/${name}`,
      ]),
      ...(task.network ? ['--share-net', '--ro-bind-try', '/etc/resolv.conf', '/etc/resolv.conf'] : []),
      ...mounts.flatMap(({ dir, at, writable }) => [writable ? '--bind' : '--ro-bind', dir, at]),
      ...copied.flatMap((layer, n) => ['--ro-bind', layer, `/layers/${layerName(n)}`]),
      ...['env', 'command'].flatMap((name) => ['--ro-bind', own(name), `/pair-verify/${name}.sh`]),
      ...['--bind', own(overlaid ? 'merged' : 'box'), BOX],
      ...(limits ? sealed(host.args) : []),
      ...['--chdir', REPO_INSIDE, ...(limits ? LINGER_ON_FAILURE : []), '/bin/sh', '-c'],
      `${limits ? rlimits(limits) : ''}${copied.length > 0 ? COPY_LAYERS : ''}. /pair-verify/env.sh; . /pair-verify/command.sh`,
    ];
    const lower = disk.layers
      .map((_, n) => layerName(n))
      .reverse()
      .join(':');
    const argv = overlaid ? ['bwrap', ...MOUNTER, '/bin/sh', '-c', MOUNT_OVERLAY, lower, ...inner] : inner;
    // Bubblewrap's own environment stays readable in /proc/1/environ, so it gets nothing but PATH.
    const bare = { PATH: host.env.PATH ?? '' };
    const outcome = await (limits
      ? superviseWithin(limits, argv, disk.scratch, bare, task)
      : supervise(argv, disk.scratch, bare, task));
    return { ...outcome, layers: [...(overlaid ? disk.layers : []), own('box')] };
  }

  return { isolated: true, run };
}

/** Tests the sandbox before any code depends on it. Without overlays, each run works on a full copy. */
export async function openBubblewrap(options: BubblewrapOptions, newScratch: () => Promise<string>): Promise<Sandbox> {
  if (process.platform !== 'linux') {
    const remedy = 'Run it in a Linux machine, container or WSL 2. For code that you trust, pass --no-sandbox.';
    throw new Unverifiable('no-sandbox', 'the sandbox needs Linux.', remedy);
  }
  const layer = await newScratch();
  await fs.mkdir(path.join(layer, 'repo'));
  await fs.writeFile(path.join(layer, 'repo', 'canary'), '');
  let output = '';
  for (const overlay of options.copy ? [false] : [true, false]) {
    const sandbox = bubblewrap(options, overlay);
    const outcome = await sandbox.run(
      { command: 'rm canary', timeoutMs: 30_000 },
      { layers: [layer], scratch: await newScratch() },
    );
    if (outcome.exitCode === 0) return sandbox;
    output = outcome.output.trim();
  }
  const remedy = 'Install and test the sandbox:\npair-verify setup';
  throw new Unverifiable('no-sandbox', 'the sandbox (bubblewrap) does not start on this machine.', remedy, output);
}
