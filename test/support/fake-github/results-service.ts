import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

interface Entry {
  key: string;
  version: string;
  /** The ref of the run that saved it. */
  scope: string;
  blob: string;
}

const DEFAULT_SCOPE = 'refs/heads/main';

/** GitHub's cache and artifact services. A run reads its own ref's entries and then the default branch's. */
export async function startResultsService() {
  const blobs = new Map<string, Buffer>();
  const blocks = new Map<string, Buffer>();
  const caches: Entry[] = [];
  const artifacts: string[] = [];
  const control = { refuses: false };
  const urlOf = (blob: string) => `${origin}/account/container/${encodeURIComponent(blob)}`;

  const methods: Record<string, (sent: Record<string, string>, scope: string) => object> = {
    CreateCacheEntry: ({ key }, scope) => ({ ok: true, signed_upload_url: urlOf(scope + key) }),
    FinalizeCacheEntryUpload: ({ key, version }, scope) => ({
      ok: true,
      entry_id: `${caches.push({ key, version, scope, blob: scope + key })}`,
    }),
    GetCacheEntryDownloadURL({ key, restore_keys, version }, scope) {
      const matches = (entry: Entry) =>
        entry.version === version && [key, ...restore_keys].some((prefix) => entry.key.startsWith(prefix));
      const newestIn = (ref: string) => caches.findLast((entry) => entry.scope === ref && matches(entry));
      const hit = newestIn(scope) ?? newestIn(DEFAULT_SCOPE);
      return hit ? { ok: true, signed_download_url: urlOf(hit.blob), matched_key: hit.key } : { ok: false };
    },
    CreateArtifact: ({ name }) => ({ ok: true, signed_upload_url: urlOf(name) }),
    FinalizeArtifact: ({ name }) => ({ ok: true, artifact_id: `${artifacts.push(name)}` }),
  };

  /** Azure's protocol: a whole blob, or blocks and then their list. */
  function store(blob: string, query: URLSearchParams, body: Buffer) {
    if (query.get('comp') === 'block') return blocks.set(`${query.get('blockid')}`, body);
    if (query.get('comp') !== 'blocklist') return blobs.set(blob, body);
    const listed = [...`${body}`.matchAll(/<Latest>(.*?)</g)].map(([, id]) => blocks.get(id) as Buffer);
    return blobs.set(blob, Buffer.concat(listed));
  }

  const server = http.createServer(async (request, response) => {
    const url = new URL(`${request.url}`, origin);
    const name = decodeURIComponent(url.pathname.split('/').at(-1) as string);
    const body = await buffer(request);
    if (control.refuses) return response.writeHead(403).end('{"msg":"refused"}');
    if (request.method === 'PUT') return store(name, url.searchParams, body) && response.writeHead(201).end();
    if (request.method !== 'POST')
      return response
        .writeHead(200, { 'content-type': 'application/zip', 'content-length': blobs.get(name)?.length })
        .end(blobs.get(name));
    const { ref } = JSON.parse(`${Buffer.from(`${request.headers.authorization}`.split('.')[1], 'base64url')}`);
    response.end(JSON.stringify(methods[name](JSON.parse(`${body}`), ref)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** The variables of a job on this ref. The libraries take any server but a `.localhost` for Enterprise Server. */
  function envFor(ref: string, serverUrl: string) {
    const claims = Buffer.from(JSON.stringify({ scp: 'Actions.Results:run:job', ref })).toString('base64url');
    return {
      ACTIONS_RESULTS_URL: `${origin}/`,
      ACTIONS_RUNTIME_TOKEN: `e30.${claims}.dummy`,
      ACTIONS_CACHE_SERVICE_V2: 'true',
      GITHUB_SERVER_URL: serverUrl.replace('127.0.0.1', 'github.localhost'),
      no_proxy: '127.0.0.1,localhost,github.localhost',
    };
  }
  return { blobs, caches, artifacts, control, envFor, close: () => server.close().closeAllConnections() };
}
