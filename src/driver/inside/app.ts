import { once } from 'node:events';
import net from 'node:net';
import os from 'node:os';
import { lackIn } from '../../gates/commands/lack.ts';
import type { Failure, Launch } from '../plan.ts';
import { type Group, startGroup, waitUntil } from './group.ts';
import { isSuccess, send } from './http.ts';

export interface RunningApp {
  port: number;
  /** What a command needs to reach it. */
  env(): Record<string, string>;
  /** All that it has printed, across restarts. */
  log(): string;
  isAlive(): boolean;
  start(): Promise<Failure | undefined>;
  stop(signal: NodeJS.Signals): Promise<Failure | undefined>;
}

const READY_REQUEST_SECONDS = 10;

async function claim(port: number): Promise<number> {
  const server = net.createServer();
  await once(server.listen(port), 'listening');
  const claimed = (server.address() as net.AddressInfo).port;
  await once(server.close(), 'close');
  return claimed;
}

/** On a loopback of our own, the app's usual port serves even an app that ignores `$PORT`. */
function choosePort(usual: number | undefined): Promise<number> {
  const addresses = Object.values(os.networkInterfaces()).flat();
  return usual && addresses.every((address) => address?.internal) ? claim(usual).catch(() => claim(0)) : claim(0);
}

async function isOpen(port: number): Promise<boolean> {
  const socket = net.connect(port, 'localhost');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export async function openApp({ start: command, port: usual, ready, timeout }: Launch): Promise<RunningApp> {
  const port = await choosePort(usual);
  const address = { PORT: `${port}`, APP_URL: `http://localhost:${port}` };
  const lives: Group[] = [];
  const log = (): string => lives.map((life) => life.output()).join('');
  const isAlive = (): boolean => lives.at(-1)?.isAlive() ?? false;

  async function isReady(): Promise<boolean> {
    if (!ready) return isOpen(port);
    return isSuccess((await send(port, { request: ready }, Math.min(timeout, READY_REQUEST_SECONDS))).status);
  }

  async function start(): Promise<Failure | undefined> {
    const life = startGroup(command, address);
    lives.push(life);
    const inTime = await waitUntil(async () => !life.isAlive() || (await isReady()), timeout);
    if (inTime && life.isAlive()) return undefined;
    const message = inTime
      ? `the app exited with ${await life.exited} before it was ready`
      : `the app did not ${ready ? `answer ${ready} with 2xx` : 'listen on $PORT'} within ${timeout} s`;
    return { message, output: life.output(), lack: lackIn(life.output()), timedOut: !inTime };
  }

  async function stop(signal: NodeJS.Signals): Promise<Failure | undefined> {
    if (isAlive()) lives.at(-1)?.signal(signal);
    if (await waitUntil(async () => !isAlive() && !(await isOpen(port)), timeout)) return undefined;
    return { message: `the app still ran ${timeout} s after ${signal}`, output: log(), timedOut: true };
  }

  return { port, env: () => ({ ...address, APP_PID: `${lives.at(-1)?.id}` }), log, isAlive, start, stop };
}
