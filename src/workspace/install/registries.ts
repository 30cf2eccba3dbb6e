import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import querystring from 'node:querystring';
import { pick } from './fields.ts';
import {
  asNpmrc,
  DEFAULT_REGISTRY,
  isPublicRegistry,
  type Npmrc,
  parseNpmrc,
  REGISTRY_KEY,
  scopeOf,
} from './settings.ts';

type Variables = Record<string, string | undefined>;

/** Where packages come from. */
export interface Registries {
  /** Safe for any script to see. */
  open: Npmrc;
  /** For fetching only. Each login is tied to one registry's address. */
  secret: Npmrc;
}

const LOGIN = '(_authToken|_auth|_password|username)';
const SCOPED_LOGIN = new RegExp(`^//[^\\s=]+:${LOGIN}$`);
const BARE_LOGIN = new RegExp(`^${LOGIN}$`, 'i');
const MACHINE_KEY = /^(proxy|https-proxy|noproxy|cafile|strict-ssl|nodedir|python|fetch-[a-z-]+)$/;
const VARIABLE = /\$\{(\w+)(?:\?|:?-([^${}]*))?\}/g;

/** Fills in `${NAME}`, and drops each line that names a variable which is not there. */
function expand(npmrc: Npmrc, variables: Variables): Npmrc {
  const fill = (text: string): string =>
    text.replace(VARIABLE, (whole, name: string, fallback?: string) => variables[name] ?? fallback ?? whole);
  const lines = Object.entries(npmrc).map((line) => line.map(fill));
  return Object.fromEntries(lines.filter((line) => line[1] && !line.join().includes('${')));
}

/** A login with no address would go to whichever registry the change names, so each gets the address beside it. */
function tieLogins(npmrc: Npmrc): Npmrc {
  const tied: Npmrc = {};
  for (const [name, value] of Object.entries(npmrc)) {
    const url = REGISTRY_KEY.test(name) ? URL.parse(value) : null;
    if (url && /^https?:$/.test(url.protocol)) {
      tied[name] = `${url.origin}${url.pathname}`.replace(/\/?$/, '/');
      const login = Buffer.from(querystring.unescape(`${url.username}:${url.password}`));
      if (url.username) tied[`${scopeOf(`${url.origin}${url.pathname}`)}:_auth`] = login.toString('base64');
    } else if (SCOPED_LOGIN.test(name)) {
      // Yarn also takes `user:password` as it is.
      tied[name] = name.endsWith(':_auth') && value.includes(':') ? Buffer.from(value).toString('base64') : value;
    }
  }
  for (const [name, value] of Object.entries(pick(npmrc, (key) => BARE_LOGIN.test(key)))) {
    tied[`${scopeOf(tied.registry ?? DEFAULT_REGISTRY)}:${name.replace(/token/i, 'Token')}`] ??= value;
  }
  return tied;
}

function fromVariables(env: Variables): Npmrc {
  const npmrc: Npmrc = {};
  for (const [variable, value] of Object.entries(env)) {
    const name = /^npm_config_(.+)/i.exec(variable)?.[1];
    if (name && value) npmrc[name.startsWith('//') ? name : name.replace(/(?!^)_/g, '-').toLowerCase()] = value;
  }
  return npmrc;
}

/** What npm would use outside any repository. `node` is the path of the Node that runs the repository's commands. */
export async function operatorNpmrc(env: Variables, node: string): Promise<Npmrc> {
  const read = (file: string): Promise<string> => fs.readFile(file, 'utf8').catch(() => '');
  const home = env.HOME ?? os.homedir();
  const given = fromVariables(env);
  const user = await asNpmrc(
    new Map([
      ['.npmrc', await read(given.userconfig ?? path.join(home, '.npmrc'))],
      ['.yarnrc', await read(path.join(home, '.yarnrc'))],
      ['.yarnrc.yml', await read(path.join(home, '.yarnrc.yml'))],
    ]),
  );
  const prefix = given.prefix ?? user.prefix ?? path.resolve(node, '../..');
  const global = parseNpmrc(await read(given.globalconfig ?? path.join(prefix, 'etc/npmrc')));
  const proxies = {
    proxy: env.HTTP_PROXY ?? env.http_proxy ?? '',
    'https-proxy': env.HTTPS_PROXY ?? env.https_proxy ?? '',
    noproxy: env.NO_PROXY ?? env.no_proxy ?? '',
  };
  // Node's own headers spare node-gyp a download.
  const nodeRoot = path.resolve(node, '../..');
  const nodedir = existsSync(path.join(nodeRoot, 'include/node/node.h')) ? nodeRoot : '';
  const all = expand({ nodedir, ...proxies, ...global, ...user, ...given }, env);
  return { ...pick(all, (name) => MACHINE_KEY.test(name) && all[name] !== 'null'), ...tieLogins(all) };
}

/**
 * A commit may name registries. Logins come only from the operator, and from the base's `tip` with the variables that
 * the operator allows. Naming the public registry does not lead around the operator's mirror.
 */
export function registriesOf(operator: Npmrc, tip: Npmrc, commit: Npmrc, variables: Variables): Registries {
  const unchanged = pick(commit, (name) => commit[name] === tip[name]);
  const named = tieLogins({ ...expand(commit, {}), ...expand(unchanged, variables) });
  const all: Npmrc = {
    registry: DEFAULT_REGISTRY,
    ...operator,
    ...pick(tieLogins(expand(tip, variables)), (name) => SCOPED_LOGIN.test(name)),
    ...pick(named, (name) => REGISTRY_KEY.test(name) && !isPublicRegistry(named[name] ?? '')),
  };
  const isSecret = (name: string): boolean =>
    SCOPED_LOGIN.test(name) || (name.endsWith('proxy') && Boolean(all[name]?.includes('@')));
  return { open: pick(all, (name) => !isSecret(name)), secret: pick(all, isSecret) };
}

/** Package managers echo some credentials when a request fails. */
export function redact(output: string, { secret }: Registries): string {
  const values = Object.entries(secret).flatMap(([name, value]) => {
    if (name.endsWith('proxy')) return [value, URL.parse(value)?.password ?? ''];
    return name.endsWith(':username') ? [] : [value];
  });
  return values.filter(Boolean).reduce((text, value) => text.replaceAll(value, '***'), output);
}
