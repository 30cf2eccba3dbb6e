import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropic } from './anthropic.ts';
import { compatible } from './compatible.ts';
import { google } from './google.ts';
import { openai } from './openai.ts';
import type { Asked, Protocol, Said } from './protocol.ts';

export type { Asked } from './protocol.ts';

export const PROTOCOLS = { anthropic, openai, google, compatible };
export const FAKE_KEY = 'key-of-the-fake-model';

/** `silent` sends nothing at all. The others strike just before the reply would be complete. */
export type Fault = 'silent' | 'stalled' | 'cut' | 'ended' | 'garbled' | 'overloaded';

/** A string is a reply of that text. */
export type Step = string | (Said & { fault?: Fault }) | { status: number; message?: string; headers?: object };

/** Steps in order, or a function for conversations that overlap. */
export type Script = Step[] | ((asked: Asked) => Step | Promise<Step>);

export interface FakeModel {
  /** All that `openEngine('compatible:any-name', env)` needs, or the same for the chosen protocol. */
  env: Record<string, string>;
  asked: Asked[];
  /** Throws if a request was malformed, or came after the script's end. */
  close(): Promise<void>;
}

function play(step: Step, id: string, protocol: Protocol, response: http.ServerResponse): void {
  const said = typeof step === 'string' ? { text: step } : step;
  if ('status' in said) {
    response.writeHead(said.status, { 'content-type': 'application/json', ...said.headers });
    response.end(JSON.stringify(protocol.error(said.status, said.message ?? 'Scripted fault')));
    return;
  }
  const { fault, calls = [], usage = { input: 1000, cached: 0, output: 100 } } = said;
  if (fault === 'silent') return;
  const frame = (event: object) => `data: ${JSON.stringify(event)}\n\n`;
  const frames = protocol.write({ ...said, id, calls, usage }).map(frame);
  const last = frames.pop();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(frames.join(''), () => {
    if (fault === 'cut') response.destroy();
    if (fault === 'ended') response.end();
    if (fault === 'garbled') response.end(`data: {"half\n\n${last}`);
    if (fault === 'overloaded') response.end(frame(protocol.error(529, 'Overloaded')));
    if (!fault) response.end(last);
  });
}

/** A scripted model on the loopback address, which refuses any request that is not of its protocol's shape. */
export async function startFakeModel(
  script: Script,
  options: { latencyMs?: number; protocol?: keyof typeof PROTOCOLS; keyless?: boolean } = {},
): Promise<FakeModel> {
  const protocol = PROTOCOLS[options.protocol ?? 'compatible'];
  const key = options.keyless ? undefined : FAKE_KEY;
  const asked: Asked[] = [];
  const complaints: string[] = [];

  async function stepFor(request: http.IncomingMessage): Promise<Step> {
    const body = await json(request);
    const given = protocol.keyOf(request);
    if (given !== key) return { status: 401, message: `Incorrect API key: ${given}` };
    if (request.method !== 'POST' || request.headers['content-type'] !== 'application/json')
      throw new Error('Post JSON');
    const latest = { ...protocol.read(request, body), body };
    asked.push(latest);
    const step = typeof script === 'function' ? await script(latest) : script[asked.length - 1];
    if (step === undefined) throw new Error('The script has ended');
    await sleep(options.latencyMs ?? 0);
    return step;
  }

  let replies = 0;
  const server = http.createServer(async (request, response) => {
    const step = await stepFor(request).catch((error) => {
      complaints.push(error.message);
      return { status: 400, message: error.message };
    });
    play(step, String(++replies), protocol, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${protocol.urlPath}`;
  return {
    env: { [protocol.urlVariable]: url, ...(key && { [protocol.keyVariable]: key }) },
    asked,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
      if (complaints.length > 0) throw new Error(`The fake model refused a request: ${complaints.join('\n')}`);
    },
  };
}
