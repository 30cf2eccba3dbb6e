import crypto from 'node:crypto';
import type http from 'node:http';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { APP } from './app-routes.ts';
import { forward, listen, sendJson } from './front.ts';
import type { FakeGitHub } from './index.ts';
import { checkWrite } from './openapi.ts';
import { Refusal } from './state.ts';

const account = { id: 7, login: 'acme', type: 'Organization' };
const repository = (id: number, name: string) => ({
  id,
  name,
  full_name: `acme/${name}`,
  owner: account,
  default_branch: 'main',
  private: true,
  archived: false,
});
export const SHOP = repository(1, 'shop');
/** It has no pull requests. It is there so that a token for the whole installation is wider than one for the shop. */
const VAULT = repository(2, 'vault');

const permissions: Record<string, 'read' | 'write'> = {
  checks: 'write',
  pull_requests: 'write',
  issues: 'write',
  contents: 'read',
  metadata: 'read',
  merge_queues: 'read',
};
export const INSTALLATION = { id: 99, app_id: APP.id, account, permissions, suspended_at: null };

const tokenRequest = z.strictObject({
  repositories: z.array(z.enum([SHOP.name, VAULT.name])).optional(),
  repository_ids: z.array(z.literal([SHOP.id, VAULT.id])).optional(),
  permissions: z.record(z.string(), z.enum(['read', 'write'])).optional(),
});

/** An installation token, and the calls that were made with it. */
export interface Minted {
  token: string;
  repositories: string[];
  permissions: typeof permissions;
  calls: string[];
}

export function newKey() {
  const { privateKey } = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
}

function checkJwt(jwt: string, key: string) {
  const [header, claims, signature = ''] = jwt.split('.');
  if (!crypto.verify('RSA-SHA256', Buffer.from(`${header}.${claims}`), key, Buffer.from(signature, 'base64url')))
    throw new Refusal(401, 'A JSON web token could not be decoded');
  const { iss, iat, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const now = Date.now() / 1000;
  const isLive = iat <= now && now < exp && exp <= now + 600;
  if (`${iss}` !== `${APP.id}` || !isLive) throw new Refusal(401, 'The claims of the JSON web token are not valid');
}

function tokenOf({ headers }: http.IncomingMessage) {
  const [scheme, value = ''] = (headers.authorization ?? '').split(' ');
  return /basic/i.test(scheme) ? Buffer.from(value, 'base64').toString().replace('x-access-token:', '') : value;
}

/**
 * Installs the App on the fake, behind a front that answers an App's own routes and holds each token to its
 * repositories. Start the App with `env`, and call `close` at the end. `calls` lists every API request.
 */
export async function installApp(github: Pick<FakeGitHub, 'state' | 'serverUrl' | 'faults'>) {
  const key = newKey();
  const minted: Minted[] = [];
  const calls: string[] = [];
  const listed = [INSTALLATION];

  function mint(body: string) {
    checkWrite('POST', `/api/v3/app/installations/${INSTALLATION.id}/access_tokens`, body);
    const asked = tokenRequest.parse(JSON.parse(body || '{}'));
    const granted = asked.permissions ?? permissions;
    for (const [name, level] of Object.entries(granted)) {
      if (permissions[name] !== 'write' && permissions[name] !== level)
        throw new Refusal(422, `The installation does not grant ${name}: ${level}`);
    }
    const named = [SHOP, VAULT].filter(
      ({ id, name }) => asked.repositories?.includes(name) || asked.repository_ids?.includes(id),
    );
    const repositories = named.length > 0 ? named : [SHOP, VAULT];
    const token = `dummy-installation-${crypto.randomUUID()}`;
    const levels = Object.entries({ metadata: 'read', ...granted });
    const dashed = Object.fromEntries(levels.map(([name, level]) => [name.replace('_', '-'), level]));
    github.state.tokens.set(token, { login: APP.login, permissions: dashed });
    minted.push({ token, repositories: repositories.map(({ name }) => name), permissions: granted, calls: [] });
    const expires_at = new Date(Date.now() + 3_600_000).toISOString();
    const repository_selection = named.length > 0 ? 'selected' : 'all';
    return { token, expires_at, permissions: granted, repository_selection, repositories };
  }

  async function answerApp(call: string, request: http.IncomingMessage) {
    checkJwt(tokenOf(request), key);
    if (call === 'GET /app') return { id: APP.id, slug: APP.slug, name: 'Pair Verify', owner: account };
    if (call === 'GET /app/installations') return listed;
    if (call === `GET /app/installations/${INSTALLATION.id}`) return INSTALLATION;
    if (call === `POST /app/installations/${INSTALLATION.id}/access_tokens`) return mint(await text(request));
    throw new Refusal(404, 'Not Found');
  }

  async function answer(request: http.IncomingMessage, response: http.ServerResponse) {
    const { pathname } = new URL(`http://front${request.url}`);
    const call = `${request.method} ${pathname.replace(/^\/api(\/v3)?/, '')}`;
    if (pathname.startsWith('/api/')) calls.push(call);
    if (/^\w+ \/app(\/|$)/.test(call))
      return sendJson(response, request.method === 'POST' ? 201 : 200, await answerApp(call, request));

    const grant = minted.find(({ token }) => token === tokenOf(request));
    if (!grant) return forward(request, response, github.serverUrl);
    grant.calls.push(call);
    if (call === 'GET /installation/repositories') {
      const repositories = [SHOP, VAULT].filter(({ name }) => grant.repositories.includes(name));
      return sendJson(response, 200, { total_count: repositories.length, repositories });
    }
    const name = call.match(/^\w+ (?:\/repos)?\/acme\/(\w+)/)?.[1];
    if (name && !grant.repositories.includes(name)) throw new Refusal(404, 'Not Found');
    if (call === 'GET /repos/acme/vault/pulls') return sendJson(response, 200, []);
    forward(request, response, github.serverUrl);
  }

  const { host, close } = await listen((request, response) =>
    answer(request, response).catch((error) => {
      const status = error instanceof Refusal ? error.status : 422;
      // A client that was killed in the middle of a request has made no mistake.
      if (status === 422 && error.code !== 'ECONNRESET')
        github.faults.push(`${request.method} ${request.url}: ${error.message}`);
      sendJson(response, status, { message: error.message });
    }),
  );
  const env = {
    APP_ID: `${APP.id}`,
    PRIVATE_KEY: key,
    WEBHOOK_SECRET: `dummy-${crypto.randomUUID()}`,
    GHE_HOST: host,
    GHE_PROTOCOL: 'http',
    ALLOWED_ACCOUNTS: account.login,
  };
  return { env, apiUrl: `http://${host}/api/v3`, minted, calls, listed, close };
}
