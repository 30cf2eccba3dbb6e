import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { cappedOutput } from '../../sandbox/capped-output.ts';

/** A shell command and all that it starts. */
export interface Group {
  id: number;
  /** The shell's exit code, once its output has arrived. */
  exited: Promise<number>;
  output(): string;
  isAlive(): boolean;
  signal(name: NodeJS.Signals): void;
}

/** A named pipe, since `> /dev/stdout` fails on Node's sockets. Its reader outlives a SIGTERM, for an app that drains. */
const THROUGH_A_PIPE = `pipe=$(mktemp -u) && mkfifo "$pipe" || exit 125
(trap '' TERM; exec <"$pipe"; rm "$pipe"; exec cat) &
exec /bin/sh -c "$0" >"$pipe" 2>&1`;
const LINGER_MS = 500;
const POLL_MS = 25;

/** False if the time runs out first. */
export async function waitUntil(isSo: () => boolean | Promise<boolean>, seconds: number): Promise<boolean> {
  const deadline = performance.now() + seconds * 1000;
  while (!(await isSo())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

export function startGroup(command: string, env: Record<string, string>): Group {
  const child = spawn('/bin/sh', ['-c', THROUGH_A_PIPE, command], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const id = child.pid as number;
  const output = cappedOutput();
  for (const stream of [child.stdout, child.stderr]) stream.on('data', output.add);

  function send(signal: NodeJS.Signals | 0): boolean {
    try {
      return process.kill(-id, signal);
    } catch {
      return false;
    }
  }

  // Outside the sandbox, nothing else would end the group when the driver ends or is killed.
  const guard = spawn('/bin/sh', ['-c', `read _; kill -KILL -${id}`], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  void waitUntil(() => !send(0), Infinity).then(() => guard.kill('SIGKILL'));

  const closed = once(child, 'close');
  const exited = once(child, 'exit').then(async ([code]) => {
    await Promise.race([closed, sleep(LINGER_MS)]);
    return code ?? 137;
  });
  return { id, exited, output: output.text, isAlive: () => send(0), signal: send };
}
