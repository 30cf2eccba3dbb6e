import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { KIT } from '../../../../runners/records.ts';
import { type Launch, NOTES_FILE, type Note, VISIT_FILE, type Visit } from '../../../../runners/study/protocol.ts';
import type { Unit } from '../plan.ts';

export interface Visited {
  /** The process neither died nor stalled, and reported no error outside its tests. */
  isClean: boolean;
  notes: Note[];
}

const out = `${process.env.PAIR_VERIFY_OUT}`;
const notesFile = path.join(out, NOTES_FILE);
/** Runners that are up, by their launch. */
const servers = new Map<string, ChildProcess>();
const children = new Set<ChildProcess>();

function start({ argv: [program = '', ...args], cwd, env, serves }: Launch): ChildProcess {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env, PAIR_VERIFY_SERVE: serves ? '1' : undefined },
    stdio: ['ignore', 'ignore', 'ignore', serves ? 'pipe' : 'ignore'],
    detached: true,
  });
  // A runner that is gone shows as a visit that failed.
  for (const source of [child, child.stdio[3]]) source?.on('error', () => undefined);
  children.add(child);
  return child;
}

function stop(child: ChildProcess): void {
  children.delete(child);
  for (const [launch, server] of servers) if (server === child) servers.delete(launch);
  try {
    process.kill(-Number(child.pid), 'SIGKILL');
  } catch {
    // Its group has already ended.
  }
}

/** Ends the runners that run tests in their own process, so that the next visit has a fresh one. */
export function stopSharedRunners(): void {
  for (const [launch, server] of servers) if (JSON.parse(launch).serves === 'in-process') stop(server);
}

export function stopRunners(): void {
  for (const child of children) stop(child);
}

function serverFor(launch: Launch): ChildProcess {
  const key = JSON.stringify(launch);
  const known = servers.get(key);
  if (known?.exitCode === null && known.signalCode === null) return known;
  const server = start(launch);
  servers.set(key, server);
  return server;
}

/** Counted steps end most endless loops at once. This is for the rest, such as one in a file that has no counter. */
function stalls(patienceMs: number, signal: AbortSignal): Promise<false> {
  return new Promise((resolve) => {
    let size = 0;
    const timer = setInterval(() => {
      const before = size;
      size = fs.statSync(notesFile).size;
      if (size === before) resolve(false);
    }, patienceMs);
    signal.addEventListener('abort', () => clearInterval(timer));
  });
}

function readNotes(): Note[] {
  const lines = fs.readFileSync(notesFile, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

/** Runs a unit once. */
export async function visit(unit: Unit, what: Pick<Visit, 'on' | 'trials'>): Promise<Visited> {
  const limits = { maxSteps: 100_000 + 100 * unit.steps, testTimeoutMs: Math.ceil(2000 + 10 * unit.slowestMs) };
  const order: Visit = { unit: unit.id, red: unit.red, ...limits, ...what };
  fs.writeFileSync(path.join(out, KIT, VISIT_FILE), JSON.stringify(order));
  fs.writeFileSync(notesFile, '');

  const over = new AbortController();
  const { signal } = over;
  const child = unit.launch.serves ? serverFor(unit.launch) : start(unit.launch);
  const channel = child.stdio[3] as Duplex | null;
  channel?.write(`${JSON.stringify(unit.id)}\n`);
  let hasReplied = false;
  const replies = async (from: Duplex): Promise<boolean> => {
    const [reply] = await once(from, 'data', { signal });
    hasReplied = true;
    return `${reply}`.trim() === 'true';
  };
  const isClean = await Promise.race([
    ...(channel ? [replies(channel)] : []),
    once(child, 'exit', { signal }).then(([code]) => code === 0 && !channel),
    stalls(8000 + 3 * unit.ms, signal),
  ]).catch(() => false);
  over.abort();
  if (!hasReplied) stop(child);
  return { isClean, notes: readNotes() };
}
