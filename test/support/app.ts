import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { listen } from './fake-github/front.ts';

export type RunningApp = ReturnType<typeof startApp>;

/** Asks until the answer is truthy, and gives it. The deadline only catches a hang. */
export async function until<T>(what: string, ask: () => T | Promise<T>, seconds = 90) {
  const deadline = Date.now() + seconds * 1000;
  while (Date.now() < deadline) {
    const answer = await ask();
    if (answer) return answer;
    await setTimeout(50);
  }
  throw new Error(`Waited ${seconds} s in vain for ${what}`);
}

export async function freePort() {
  const { port, close } = await listen(() => {});
  close();
  return port;
}

/** Starts the built `app.js` on loopback. It sees only `env`, so no key of the developer's reaches it. */
export function startApp(env: Record<string, string>, args: string[] = []) {
  const { PATH, PAIR_VERIFY_DIST, PAIR_VERIFY_TEST_ROOT } = process.env;
  const child = spawn(process.execPath, [`${PAIR_VERIFY_DIST}/app.js`, ...args], {
    cwd: PAIR_VERIFY_TEST_ROOT,
    env: { PATH, HOST: '127.0.0.1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${env.PORT}`;
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      log += chunk;
    });
  }

  async function isHealthy() {
    if (child.exitCode !== null) throw new Error(`The App exited with ${child.exitCode}:\n${log}`);
    const response = await fetch(`${url}/healthz`).catch(() => undefined);
    await response?.arrayBuffer();
    return response?.ok;
  }

  return {
    url,
    log: () => log,
    healthy: () => until('the App to be healthy', isHealthy),
    /** Gives the exit code, or null if the signal ended it. */
    async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
