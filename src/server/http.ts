import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Probot } from 'probot';
import { messageOf, WrongCall } from '../errors.ts';
import { receive } from './deliveries.ts';
import type { Services } from './services.ts';

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;

const WEBHOOK_PATH = '/api/github/webhooks';
/** GitHub sends none that is larger. */
const LARGEST_PAYLOAD = 25 * 2 ** 20;
/** After nine seconds Probot would answer 202 by itself, for a delivery that may never be stored. */
const DATABASE_MS = 8000;

async function inTime<Result>(work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error('The database did not answer in time.')), DATABASE_MS);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Probot checks the signature, and answers with success only after the delivery is stored. */
export async function webhookRoutes(probot: Probot, services: Services): Promise<Record<string, Handler>> {
  probot.onAny(async (event) => {
    const result = await inTime(receive(services, event));
    services.metrics.deliveries.inc({ result });
    const note = result === 'refused' ? 'Dropped a delivery: its account is not in ALLOWED_ACCOUNTS' : 'Got a delivery';
    services.log.info({ delivery: event.id, event: event.name, result }, note);
  });
  const middleware = await probot.getNodeMiddleware({ path: WEBHOOK_PATH });
  const handle: Handler = async (request, response) => {
    // The body is held in memory before its signature can be checked.
    const length = Number(request.headers['content-length']);
    if (!(length <= LARGEST_PAYLOAD)) return response.writeHead(length ? 413 : 411, { connection: 'close' }).end();
    request.url = WEBHOOK_PATH;
    return middleware(request, response);
  };
  // Probot's registration gives GitHub the root as the webhook's address.
  return { [`POST ${WEBHOOK_PATH}`]: handle, 'POST /': handle };
}

export function statusRoutes({ sql, metrics: { registry } }: Services): Record<string, Handler> {
  return {
    async 'GET /healthz'(_, response) {
      await inTime(sql('SELECT 1'));
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}\n');
    },
    async 'GET /metrics'(_, response) {
      const text = await inTime(registry.metrics());
      response.writeHead(200, { 'content-type': registry.contentType }).end(text);
    },
  };
}

export async function listen(
  { settings, log }: Services,
  port: number,
  routes: Record<string, Handler>,
): Promise<Server> {
  const server = createServer((request, response) => {
    const handle = routes[`${request.method} ${request.url?.split('?')[0]}`];
    if (!handle) return void response.writeHead(404).end();
    handle(request, response).catch((err: unknown) => {
      log.error({ err, url: request.url }, 'A request failed');
      if (!response.headersSent) response.writeHead(503);
      response.end();
    });
  });
  await once(server.listen(port, settings.HOST), 'listening').catch((error: unknown) => {
    throw new WrongCall(`Cannot listen on ${settings.HOST}:${port} (${messageOf(error)}). Choose another port.`);
  });
  const bound = (server.address() as AddressInfo).port;
  log.info({ port: bound }, `Listening on http://${settings.HOST}:${bound}`);
  return server;
}
