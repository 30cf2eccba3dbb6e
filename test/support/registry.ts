import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Files, manifest, tempDir, writeFiles } from './repository.ts';

export interface Published {
  name: string;
  version?: string;
  fields?: object;
  files?: Files;
}

export function tarball({ name, version = '1.0.0', fields, files }: Published) {
  const dir = tempDir();
  const main = `module.exports = '${name} ${version}';`;
  writeFiles(`${dir}/package`, { 'package.json': manifest({ name, version, ...fields }), 'index.js': main, ...files });
  return execFileSync('tar', ['-czf', '-', '-C', dir, 'package']);
}

/** An npm registry on loopback. With a `token`, it answers 401 to every request that lacks it. */
export async function startRegistry(packages: Published[], token?: string) {
  const requests: { path: string; authorization?: string }[] = [];
  const bodies = new Map<string, Buffer | string>();
  const server = http.createServer(({ url = '', headers: { authorization } }, response) => {
    const path = decodeURIComponent(url);
    requests.push({ path, authorization });
    const body = bodies.get(path);
    const status = token && authorization !== `Bearer ${token}` ? 401 : body ? 200 : 404;
    response.writeHead(status, { 'content-type': path.endsWith('.tgz') ? 'application/gzip' : 'application/json' });
    response.end(status === 200 ? body : '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const one of packages) {
    const { name, version = '1.0.0', fields } = one;
    const [file, bytes] = [`/${name}/-/${name.split('/').at(-1)}-${version}.tgz`, tarball(one)];
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
    const { versions } = JSON.parse(`${bodies.get(`/${name}`) ?? '{"versions":{}}'}`);
    versions[version] = { name, version, ...fields, dist: { tarball: `http://${host}${file}`, integrity } };
    bodies.set(file, bytes).set(`/${name}`, JSON.stringify({ name, versions, 'dist-tags': { latest: version } }));
  }
  return {
    host,
    url: `http://${host}/`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
