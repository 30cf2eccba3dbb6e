import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

/** Passes a request on to another loopback server. The Host header stays, so links in the answer lead back here. */
export function forward(request: http.IncomingMessage, response: http.ServerResponse, to: string, path = request.url) {
  const onward = http.request(to, { path, method: request.method, headers: request.headers, agent: false }, (reply) => {
    reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
  });
  onward.on('error', () => response.destroy());
  request.on('error', () => onward.destroy()).pipe(onward);
}

export function sendJson(response: http.ServerResponse, status: number, body?: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export async function listen(handle: http.RequestListener) {
  const server = http.createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, host: `127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
