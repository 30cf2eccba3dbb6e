import { readFileSync } from 'node:fs';
import path from 'node:path';

/** The folder of the bundles. The variable lets unbundled source, as in the tests, name a build. */
export function distDir(): string {
  return process.env.PAIR_VERIFY_DIST ?? import.meta.dirname;
}

/** The release number, and a hash of the bundles that tells two builds of one release apart. */
export function product(): { version: string; build: string } {
  const { version, build } = JSON.parse(readFileSync(path.join(distDir(), 'package.json'), 'utf8'));
  return { version, build };
}
