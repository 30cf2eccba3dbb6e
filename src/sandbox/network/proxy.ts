import dns from 'node:dns/promises';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import { type Duplex, pipeline } from 'node:stream';
import { allowedAddresses, type Target, targetOf } from './address-rule.ts';
import { SOCKET_NAME } from './proxy-address.ts';

const MAX_CONNECTIONS = 512;
const MAX_REFUSALS_KEPT = 10;

export interface Egress {
  /** The first few targets that the rule refused, as `host:port`. */
  refused: Set<string>;
  close(): Promise<void>;
}

class Refused extends Error {}

function ignore(): void {}

/** Connects to the addresses that were checked, so a name cannot give another answer the second time. */
function connectTo(addresses: string[], port: number): net.Socket {
  const found = addresses.map((address) => ({ address, family: net.isIP(address) }));
  const lookup: net.LookupFunction = (_name, _options, done) => setImmediate(done, null, found);
  return net.connect({ host: 'checked.invalid', port, lookup, autoSelectFamily: true }).on('error', ignore);
}

function statusOf(error: unknown): number {
  return error instanceof Refused ? 403 : 502;
}

/** An HTTP and CONNECT proxy for one task, on a unix socket in `dir`. */
export async function openProxy(dir: string, registries: Target[]): Promise<Egress> {
  const refused = new Set<string>();
  const own = Object.values(os.networkInterfaces()).flatMap((all = []) => all.map(({ address }) => address));

  /** The connection lasts no longer than the client's. */
  async function dial(url: string, client: Duplex): Promise<net.Socket> {
    const target = targetOf(url);
    if (!target) throw new Refused();
    const found = (await dns.lookup(target.host, { all: true })).map(({ address }) => address);
    const addresses = allowedAddresses(target, found, { registries, own });
    if (addresses.length === 0) {
      if (refused.size < MAX_REFUSALS_KEPT) refused.add(`${target.host}:${target.port}`);
      throw new Refused();
    }
    if (client.destroyed) throw new Error('The client has left.');
    const upstream = connectTo(addresses, target.port);
    client.once('close', () => upstream.destroy(new Error('The client has left.')));
    await once(upstream, 'connect');
    return upstream;
  }

  async function forward(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { url = '', method, socket } = request;
    const upstream = await dial(url, socket);
    const { host, pathname, search } = new URL(url);
    const endToEnd = Object.entries(request.headers).filter(([name]) => !name.startsWith('proxy-'));
    const headers = { ...Object.fromEntries(endToEnd), host, connection: 'close' };
    const onward = http.request({ method, path: pathname + search, headers, createConnection: () => upstream });
    request.pipe(onward.on('error', ignore));
    const [answer] = (await once(onward, 'response')) as [http.IncomingMessage];
    response.writeHead(answer.statusCode ?? 502, { ...answer.headers, connection: 'close' });
    pipeline(answer, response, ignore);
  }

  async function tunnel({ url }: http.IncomingMessage, client: Duplex, early: Buffer): Promise<void> {
    const upstream = await dial(`https://${url}`, client);
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    upstream.write(early);
    pipeline(client, upstream, ignore);
    pipeline(upstream, client, ignore);
  }

  const clients = new Set<net.Socket>();
  const server = http.createServer((request, response) => {
    forward(request, response)
      .catch((error: unknown) => response.writeHead(statusOf(error), 'Not forwarded', { connection: 'close' }).end())
      .catch(() => response.destroy());
  });
  server.on('connect', (request, client: Duplex, early) => {
    tunnel(request, client, early).catch((error: unknown) =>
      client.end(`HTTP/1.1 ${statusOf(error)} Not forwarded\r\nContent-Length: 0\r\n\r\n`, () => client.destroy()),
    );
  });
  server.on('connection', (client) => {
    clients.add(client.on('error', ignore).on('close', () => clients.delete(client)));
  });
  server.maxConnections = MAX_CONNECTIONS;
  // Each forwarded request has a connection of its own, so that the cap above also bounds those that we open.
  server.maxRequestsPerSocket = 1;

  // A socket's path may have only 107 bytes, so the folder goes by its descriptor.
  const folder = await fs.open(dir);
  await once(server.listen(`/proc/self/fd/${folder.fd}/${SOCKET_NAME}`), 'listening');
  server.on('error', ignore);
  return {
    refused,
    async close() {
      for (const client of clients) client.destroy();
      await new Promise((resolve) => server.close(resolve));
      await folder.close();
    },
  };
}
