import type { Duplex } from 'node:stream';
import { execa } from 'execa';
import { cappedOutput } from './capped-output.ts';
import { killGroup, waitForGroup } from './process-group.ts';
import type { Outcome, Task } from './sandbox.ts';

/** Node hands a child sockets, on which `> /dev/stdout` fails. A named pipe behaves as programs expect. */
const THROUGH_A_PIPE = 'mkfifo output && { cat output 3<&- & exec "$@" >output 2>&1; }';

/** Runs a program from `scratch` in a process group of its own, with only `env`, until its timeout or `stop`. */
export async function supervise(
  argv: string[],
  scratch: string,
  env: Record<string, string>,
  task: Task,
  stop?: AbortSignal,
): Promise<Outcome> {
  task.signal?.throwIfAborted();
  const started = performance.now();
  const child = execa(
    '/bin/sh',
    ['-c', THROUGH_A_PIPE, 'sh', ...(task.background ? ['nice', '-n', '19'] : []), ...argv],
    {
      cwd: scratch,
      env,
      extendEnv: false,
      stdio: ['ignore', 'pipe', 'pipe', task.connect ? 'pipe' : 'ignore'],
      encoding: 'buffer',
      buffer: false,
      detached: true,
      reject: false,
    },
  );
  const output = cappedOutput();
  for (const stream of [child.stdout, child.stderr]) stream.on('data', output.add);
  if (task.connect) {
    const channel = child.stdio[3] as Duplex;
    // Writing to a program that has died is no fault of ours; its outcome tells the story.
    task.connect(channel.on('error', () => channel.destroy()));
  }

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    killGroup(child.pid);
  }, task.timeoutMs);
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve).once('error', () => resolve(127)));
  const [status] = await Promise.all([
    exited.finally(() => clearTimeout(timer)),
    waitForGroup(child, [task.signal, stop]),
  ]);
  task.signal?.throwIfAborted();
  const exitCode = timedOut ? undefined : (status ?? 137);
  return { exitCode, timedOut, output: output.text(), wallMs: Math.round(performance.now() - started) };
}
