import fs from 'node:fs';
import path from 'node:path';
import { WrongCall } from '../../../errors.ts';

/** How a machine reaches the network. Both CLIs read these. */
const NETWORK_VARIABLES = [
  'HTTPS_PROXY',
  'https_proxy',
  'HTTP_PROXY',
  'http_proxy',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
];

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The real path of a program on the operator's PATH. Relative entries would name the checkout, so they do not count. */
export function findProgram(name: string, npmPackage: string, env: NodeJS.ProcessEnv): string {
  const dirs = (env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);
  const file = dirs.map((dir) => path.join(dir, name)).find(isProgram);
  if (file) return fs.realpathSync(file);
  throw new WrongCall(`The engine ${name}-cli needs ${name} on PATH. Install it: npm install --global ${npmPackage}`);
}

/** Those of the named variables that have a value. */
export function pickVariables(env: NodeJS.ProcessEnv, names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, env[name]?.trim() ?? '']).filter(([, value]) => value));
}

/** The operator's proxy and certificates, with our tool server kept off the proxy. */
export function networkVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const direct = [env.no_proxy || env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return { ...pickVariables(env, NETWORK_VARIABLES), NO_PROXY: direct, no_proxy: direct };
}

/** A CLI's login file, if there is one: in the folder that its own variable names, or at `usualPath` in the home. */
export function loginFileOf(dir: string | undefined, home: string | undefined, usualPath: string): string | undefined {
  const file = dir ? path.resolve(dir, path.basename(usualPath)) : home && path.resolve(home, usualPath);
  return file && fs.existsSync(file) ? file : undefined;
}
