import readline from 'node:readline';
import type { Duplex } from 'node:stream';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Tree } from '../../workspace/tree.ts';
import { type Address, HANGS, type LoadBy, type Request, type Surface, type Trace } from './protocol.ts';

/** A warm process in the sandbox, which answers in the order of asking. One that dies or falls silent is replaced. */
export interface Worker {
  survey(address: Address, by?: LoadBy): Promise<Surface>;
  run(requests: Request[]): Promise<Trace[]>;
  /** Ends the process, and with it all state that probes left behind. The next request starts another. */
  close(): Promise<void>;
}

const COMMAND = 'exec node --max-old-space-size=1024 "$PAIR_VERIFY_INSIDE/probe-worker.cjs"';
const LIFETIME_MS = 600_000;
const LOAD_MS = 20_000;
const SILENCE_MS = 4000;
const MAX_BYTES = 256 * 2 ** 20;
const MAX_RESTARTS = 6;

// The change's code can write to the channel too.
const names = z.array(z.string());
const surfaceSchema = z.union([
  z.object({ error: z.string() }),
  z.object({
    names,
    callables: z.array(z.object({ path: names, arity: z.number().max(100), isClass: z.boolean() })),
    isNamespace: z.boolean(),
  }),
]);
const seenSchema = z.object({
  result: z.string(),
  arguments: z.string(),
  callbacks: z.string(),
  accident: z.string().optional(),
  random: z.boolean().optional(),
  methods: names.optional(),
});
const traceSchema = z.object({
  steps: z.array(seenSchema),
  reached: z.array(z.number()),
  branches: z.string(),
  work: z.number().min(0),
  fields: z.record(z.string(), z.string()).optional(),
});

function decode<Reply>(schema: z.ZodType<Reply>, line: string | undefined, fallback: Reply): Reply {
  try {
    return schema.parse(JSON.parse(line ?? ''));
  } catch {
    return fallback;
  }
}

interface Session {
  /** Fewer lines than requests: the process was lost at the next one, and has been ended. */
  ask(requests: Request[]): Promise<string[]>;
  end(): Promise<void>;
}

function startSession(tree: Tree, files: Record<string, string>, signal: AbortSignal): Session {
  const stop = new AbortController();
  let connect: (channel: Duplex) => void = () => {};
  const connected = new Promise<Duplex>((resolve) => {
    connect = resolve;
  });
  const job = { command: COMMAND, timeoutMs: LIFETIME_MS, files, background: true, connect };
  const ended = tree.run({ ...job, signal: AbortSignal.any([signal, stop.signal]) }).then(
    () => undefined,
    (error: unknown) => (stop.signal.aborted ? undefined : Promise.reject(error)),
  );
  const opened = Promise.race([connected, ended]).then((channel) => {
    if (!channel) return undefined;
    let bytes = 0;
    const lines = readline.createInterface({ input: channel });
    lines.on('error', () => lines.close());
    channel.on('close', () => lines.close());
    channel.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) stop.abort();
    });
    return { channel, lines: lines[Symbol.asyncIterator]() };
  });
  const warm = new Set<string>();

  async function ask(requests: Request[]): Promise<string[]> {
    const link = await opened;
    const replies: string[] = [];
    link?.channel.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
    for (const { address, program } of requests) {
      const module = JSON.stringify(address);
      const watchdog = setTimeout(() => stop.abort(), program && warm.has(module) ? SILENCE_MS : LOAD_MS);
      const line = await link?.lines.next().catch(() => undefined);
      clearTimeout(watchdog);
      if (!line || line.done) break;
      warm.add(module);
      replies.push(line.value);
    }
    signal.throwIfAborted();
    return replies;
  }

  async function end(): Promise<void> {
    stop.abort();
    await ended.catch(() => {});
  }

  return { ask, end };
}

export function openWorker(tree: Tree, files: Record<string, string>, signal: AbortSignal): Worker {
  let session: Session | undefined;
  let restarts = 0;

  /** Undefined for the request that lost the process; empty for those that were never tried. */
  async function ask(requests: Request[]): Promise<(string | undefined)[]> {
    if (requests.length === 0 || restarts > MAX_RESTARTS) return requests.map(() => '');
    session ??= startSession(tree, files, signal);
    const replies = await session.ask(requests);
    if (replies.length === requests.length) return replies;
    await session.end();
    session = undefined;
    restarts++;
    return [...replies, undefined, ...(await ask(requests.slice(replies.length + 1)))];
  }

  const inTurn = pLimit(1);
  const lost = (line: string | undefined): Trace => ({
    steps: line === undefined ? [HANGS] : [],
    reached: [],
    branches: '',
    work: 0,
  });

  return {
    async survey(address, by) {
      const [line] = await inTurn(ask, [{ address, by }]);
      return decode<Surface>(surfaceSchema, line, { error: 'it did not finish loading' });
    },
    run: async (requests) => (await inTurn(ask, requests)).map((line) => decode(traceSchema, line, lost(line))),
    close: () =>
      inTurn(async () => {
        await session?.end();
        [session, restarts] = [undefined, 0];
      }),
  };
}
