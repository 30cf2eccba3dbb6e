import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { freePort, until } from './app.ts';

const INSTALLS = '/usr/lib/postgresql';
const NOBODY = { uid: 65_534, gid: 65_534 };

// CI installs PostgreSQL, so there its tests cannot be skipped.
export const hasPostgres = Boolean(process.env.CI) || fs.existsSync(INSTALLS);

/** A server of its own on loopback, with PostgreSQL's default durability. It refuses to run as root. */
export async function startPostgres() {
  const bin = `${INSTALLS}/${fs.readdirSync(INSTALLS).at(-1)}/bin`;
  const dir = fs.mkdtempSync(`${os.tmpdir()}/pair-verify-postgres-`);
  const isRoot = process.getuid?.() === 0;
  if (isRoot) fs.chownSync(dir, NOBODY.uid, NOBODY.gid);
  const options = { cwd: dir, env: {}, ...(isRoot ? NOBODY : {}) };
  execFileSync(`${bin}/initdb`, ['-D', dir, '-U', 'app', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const port = `${await freePort()}`;
  const server = spawn(`${bin}/postgres`, ['-D', dir, '-h', '127.0.0.1', '-p', port, '-k', dir], {
    ...options,
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  await until('PostgreSQL to start', async () => {
    const [code] = await once(spawn(`${bin}/pg_isready`, ['-q', '-h', '127.0.0.1', '-p', port, '-U', 'app']), 'exit');
    return code === 0;
  });
  return {
    url: `postgres://app@127.0.0.1:${port}/postgres`,
    async stop() {
      server.kill('SIGINT');
      await exited;
      fs.rmSync(dir, { recursive: true, force: true });
    },
  };
}
