import path from 'node:path';
import type { Limits, Outcome, Task } from '../sandbox.ts';
import { supervise } from '../supervise.ts';
import { openCgroup } from './cgroup.ts';
import { stoppedAt } from './notice.ts';
import { lastLook, MB, type Watched, watch } from './watchdog.ts';

/** The kernel's backstops lie above the limits, so that the watchdog sees a task pass one and can name it. */
const HEADROOM = 2;
/** If the machine runs out of memory all the same, the kernel picks the task and not us. */
const ENTER = '{ echo 1000 >/proc/self/oom_score_adj; echo $$ >"$0"; } 2>/dev/null; exec "$@" 4>info';

/** For the inner bubblewrap. In a user namespace of its own, a task could mount a tmpfs that we do not see. */
export const WATCHABLE = ['--info-fd', '4', '--disable-userns'];

/** Goes before the command. One that a backstop has just failed stays for a moment, for the watchdog to see why. */
export const LINGER_ON_FAILURE = ['/bin/sh', '-c', '"$@" || { status=$?; sleep 0.3; exit $status; }', 'sh'];

/** The bubblewrap arguments to put before a `--tmpfs`. */
export function tmpfsSize({ memoryMb, diskMb }: Limits): string[] {
  return ['--size', String(Math.min(memoryMb, diskMb) * MB * HEADROOM)];
}

/** Goes after every mount. With the other folders in memory read-only, a task cannot move ours out of the watchdog's sight. */
export function sealed(hostArgs: string[]): string[] {
  const masks = hostArgs.filter((_, n) => hostArgs[n - 1] === '--tmpfs');
  return ['/', '/dev', ...masks].flatMap((dir) => ['--remount-ro', dir]);
}

/** Shell commands for inside, where only the sandbox's processes count. One fails where the cap is already lower. */
export function rlimits({ processes, diskMb }: Limits): string {
  const caps = [`--nproc=${processes * HEADROOM}`, `--fsize=${(diskMb + 1) * MB}`, '--core=0'];
  return caps.map((cap) => `prlimit --pid $$ ${cap} 2>/dev/null; `).join('');
}

/** Like `supervise`, for a bubblewrap that was given `WATCHABLE`. Ends it at the first limit that it passes. */
export async function superviseWithin(
  limits: Limits,
  argv: string[],
  scratch: string,
  env: Record<string, string>,
  task: Task,
): Promise<Outcome> {
  const cgroup = await openCgroup(limits);
  const watched: Watched = {
    limits,
    cgroup,
    infoFile: path.join(scratch, 'info'),
    diskFolders: [
      path.join(scratch, 'box'),
      ...Object.values(task.mounts ?? {}).flatMap(({ dir, writable }) => (writable ? [dir] : [])),
    ],
  };
  const timeoutMs = Math.min(task.timeoutMs, limits.commandSeconds * 1000);
  const over = new AbortController();
  try {
    const entering = ['/bin/sh', '-c', ENTER, cgroup?.members ?? '/dev/null', ...argv];
    const [outcome, seen] = await Promise.all([
      supervise(entering, scratch, env, { ...task, timeoutMs }, over.signal).finally(() => over.abort()),
      watch(watched, over.signal).finally(() => over.abort()),
    ]);
    const isOutOfTime = outcome.timedOut && timeoutMs === limits.commandSeconds * 1000;
    const passed = seen ?? (isOutOfTime ? 'commandSeconds' : await lastLook(watched));
    return passed ? stoppedAt(passed, limits, outcome) : outcome;
  } finally {
    await cgroup?.close();
  }
}
