import type { ChildProcess } from 'node:child_process';

const LINGER_MS = 2000;

export function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has already ended.
  }
}

/**
 * Waits for a detached program and its output. Its whole group is killed at any of `stops`, or soon after the program
 * exits if what it left running holds the output open.
 */
export async function waitForGroup<Result>(
  child: PromiseLike<Result> & Pick<ChildProcess, 'pid' | 'once'>,
  stops: (AbortSignal | undefined)[],
): Promise<Result> {
  const kill = (): void => killGroup(child.pid);
  let lingering: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    lingering = setTimeout(kill, LINGER_MS);
  });
  for (const stop of stops) stop?.addEventListener('abort', kill);
  if (stops.some((stop) => stop?.aborted)) kill();
  try {
    return await child;
  } finally {
    clearTimeout(lingering);
    for (const stop of stops) stop?.removeEventListener('abort', kill);
  }
}
