import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { Request } from '../../policy/checks.ts';
import type { Answer } from '../plan.ts';

const MAX_BODY_BYTES = 8 * 2 ** 20;

async function bodyOf(response: http.IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  const bytes = Buffer.concat(chunks).subarray(0, MAX_BODY_BYTES);
  return bytes.includes(0) ? `[binary, SHA-256 ${createHash('sha256').update(bytes).digest('hex')}]` : bytes.toString();
}

/** Asks the app and no other host, so it follows no redirect. It never rejects. */
export async function send(port: number, { request, headers, body }: Request, seconds: number): Promise<Answer> {
  const [target = '/', method = 'GET'] = request.split(/ +/).reverse();
  const isJson = typeof body === 'object';
  const payload = isJson ? JSON.stringify(body) : body;
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const path = target.replace(/[^!-~]+/g, encodeURIComponent);
    const outgoing = http.request({ host: 'localhost', port, method, path, signal, agent: false });
    outgoing.on('error', () => outgoing.destroy());
    if (isJson) outgoing.setHeader('content-type', 'application/json');
    if (payload !== undefined) outgoing.setHeader('content-length', Buffer.byteLength(payload));
    for (const [name, value] of Object.entries(headers ?? {})) outgoing.setHeader(name, value);
    const [response] = (await once(outgoing.end(payload), 'response')) as [http.IncomingMessage];
    const { 'content-type': type = '', location = '' } = response.headers;
    return { status: response.statusCode ?? 0, type, location, body: await bodyOf(response) };
  } catch (error) {
    const cause = signal.aborted ? `none within ${seconds} s` : (error as NodeJS.ErrnoException).code;
    return { status: 0, type: '', location: '', body: cause ?? 'broken' };
  }
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}
