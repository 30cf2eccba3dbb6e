import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { WrongCall } from '../errors.ts';
import { distDir } from '../product.ts';
import type { Report } from '../report/schema.ts';
import type { Job, JobMessage, JobResult } from './job.ts';

/** What a job may want of its worker. */
export interface Listener {
  progress(activity: string): void;
  isApproved(): Promise<boolean>;
}

const APP_SECRET = /^(PRIVATE_KEY(_PATH)?|WEBHOOK_SECRET|GITHUB_CLIENT_SECRET|DATABASE_URL|PG[A-Z]+)$/;
const CLEAN_UP_MS = 5000;
const STDERR_KEPT = 4000;

/** A job parses strangers' files, and needs none of the App's own secrets. */
export function jobEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !APP_SECRET.test(name)));
}

/** Does a job in a process of its own, so that it can neither delay an answer to GitHub nor crash the App. */
export async function runInChild(job: Job, cancelled: AbortSignal, listener?: Listener): Promise<Report | undefined> {
  const failed = new AbortController();
  const signal = AbortSignal.any([cancelled, failed.signal]);
  signal.throwIfAborted();
  const child = fork(path.join(distDir(), 'app.js'), ['job'], {
    env: jobEnvironment(process.env),
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let stderr = '';
  let answer: JobResult | undefined;
  child.stderr?.on('data', (chunk: Buffer) => {
    stderr = `${stderr}${chunk}`.slice(-STDERR_KEPT);
  });
  // Its first message says that it is listening.
  child.once('message', () => child.send(job, () => {}));
  child.on('message', (message: JobMessage) => {
    if ('progress' in message) listener?.progress(message.progress);
    else if ('asks' in message) {
      listener?.isApproved().then(
        (approved) => child.send({ approved }, () => {}),
        (error) => failed.abort(error),
      );
    } else answer = message;
  });

  function stop(): void {
    child.kill('SIGUSR2');
    setTimeout(() => child.kill('SIGKILL'), CLEAN_UP_MS).unref();
  }
  signal.addEventListener('abort', stop);
  const [code, killedBy] = await once(child, 'close').finally(() => signal.removeEventListener('abort', stop));
  signal.throwIfAborted();
  if (!answer) throw new Error(`The job's process ended with ${killedBy ?? `code ${code}`}. ${stderr}`);
  if ('wrongCall' in answer) throw new WrongCall(answer.wrongCall);
  return answer.report;
}
