import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { serveGit } from './git-http.ts';
import { checkWrite } from './openapi.ts';
import { ROUTES } from './routes.ts';
import { Refusal, type State } from './state.ts';

export const REPOSITORY = { owner: 'acme', repo: 'shop' };
const API = /^\/api(\/v3\/repos\/acme\/shop|(?=\/graphql$))/;
const GIT = /^\/acme\/shop\.git(\/.*)/;

/** Upsets the next call of a route: `first` runs before it, and `status` replaces its answer. */
export interface Upset {
  route: string;
  first?(): unknown;
  status?: number;
  /** The call takes effect although it is answered with `status`. */
  lands?: boolean;
  message?: string;
  headers?: Record<string, string>;
}

interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

function routeOf(method: string | undefined, url: URL) {
  const call = `${method} ${url.pathname.replace(API, '')}`;
  for (const route of API.test(url.pathname) ? Object.keys(ROUTES) : []) {
    const match = call.match(`^${route.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`);
    const params = Object.entries(match?.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
    if (match) return { route, params: Object.fromEntries(params) };
  }
  throw new Error('no such route');
}

function pageOf(items: unknown[], url: URL): Reply {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const page = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', `${page + 1}`);
  const headers = items.length > page * size ? { link: `<${next}>; rel="next"` } : undefined;
  return { status: 200, body: items.slice((page - 1) * size, page * size), headers };
}

/** Laid out like GitHub Enterprise Server, on loopback. `faults` lists every call that GitHub would not understand. */
export async function serve(state: State) {
  const calls: string[] = [];
  const faults: string[] = [];
  const upsets: Upset[] = [];

  async function answer(request: http.IncomingMessage, url: URL): Promise<Reply> {
    const { route, params } = routeOf(request.method, url);
    const sent = await text(request);
    calls.push(route);
    checkWrite(request.method, url.pathname, sent);
    const grant = state.tokens.get(request.headers.authorization?.replace(/^(token|bearer) /i, '') ?? '');
    if (!grant) throw new Refusal(401, 'Bad credentials');
    const [needs, handle] = ROUTES[route];
    const level = needs ? grant.permissions[needs] : 'write';
    if (request.method === 'GET' ? !level : level !== 'write')
      throw new Refusal(403, 'Resource not accessible by integration');

    const at = upsets.findIndex((upset) => upset.route === route);
    const [upset] = at < 0 ? [] : upsets.splice(at, 1);
    await upset?.first?.();
    const carryOut = () => handle({ state, grant, params, query: url.searchParams, body: sent && JSON.parse(sent) });
    if (upset?.status) {
      if (upset.lands) carryOut();
      return { status: upset.status, body: { message: upset.message ?? 'Server Error' }, headers: upset.headers };
    }
    const body = carryOut();
    return Array.isArray(body) ? pageOf(body, url) : { status: body === undefined ? 204 : 200, body };
  }

  const server = http.createServer(async (request, response) => {
    const url = new URL(`http://${request.headers.host}${request.url}`);
    const gitPath = url.pathname.match(GIT)?.[1];
    if (gitPath) return serveGit(state, gitPath, url, request, response);
    const { status, body, headers } = await answer(request, url).catch((error): Reply => {
      const message = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
      const status = error instanceof Refusal ? error.status : 422;
      if (status === 422) faults.push(`${request.method} ${request.url}: ${message}`);
      return { status, body: { message } };
    });
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const serverUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () => server.close().closeAllConnections();
  return { serverUrl, apiUrl: `${serverUrl}/api/v3`, calls, faults, upsets, close };
}
