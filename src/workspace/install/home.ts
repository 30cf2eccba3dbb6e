import fs from 'node:fs/promises';
import path from 'node:path';
import ini from 'ini';
import type { Fields } from './fields.ts';
import { type Npmrc, REGISTRY_KEY } from './settings.ts';

/** Shell lines that make a package manager read the folder mounted as `settings`, and no other user's settings. */
export const USE_SETTINGS = `
export npm_config_userconfig="$PAIR_VERIFY_SETTINGS/.npmrc" npm_config_globalconfig="$PAIR_VERIFY_SETTINGS/none"
unset NPM_CONFIG_USERCONFIG NPM_CONFIG_GLOBALCONFIG
if [ -f "$PAIR_VERIFY_SETTINGS/ca.pem" ]; then export NODE_EXTRA_CA_CERTS="$PAIR_VERIFY_SETTINGS/ca.pem"; fi`;

function berryLogin(npmrc: Npmrc, scope: string): Fields {
  const [token, basic, user, password] = ['_authToken', '_auth', 'username', '_password'].map(
    (name) => npmrc[`${scope}:${name}`],
  );
  const pair = password && `${user}:${Buffer.from(password, 'base64')}`;
  return { npmAlwaysAuth: true, npmAuthToken: token, npmAuthIdent: token ? undefined : (basic ?? pair) };
}

function berrySettings(npmrc: Npmrc): Fields {
  const names = Object.keys(npmrc);
  const server = (name: string): string | undefined => npmrc[name]?.replace(/\/$/, '');
  const registries = names.filter((name) => REGISTRY_KEY.test(name));
  const scopes = registries.filter((name) => name.startsWith('@'));
  const logins = names.filter((name) => name.startsWith('//')).map((name) => name.replace(/:\w+$/, ''));
  const direct = (npmrc.noproxy ?? '').split(/[\s,]+/).filter(Boolean);
  return {
    npmRegistryServer: server('registry'),
    npmScopes: Object.fromEntries(
      scopes.map((name) => [name.slice(1).split(':')[0], { npmRegistryServer: server(name) }]),
    ),
    npmRegistries: Object.fromEntries(logins.map((scope) => [scope.replace(/\/$/, ''), berryLogin(npmrc, scope)])),
    unsafeHttpWhitelist: registries.map((name) => new URL(npmrc[name] ?? '')).flatMap(plainHost),
    httpProxy: npmrc.proxy,
    httpsProxy: npmrc['https-proxy'],
    networkSettings: Object.fromEntries(direct.map((host) => [`*${host}`, { httpProxy: '', httpsProxy: '' }])),
    enableStrictSsl: npmrc['strict-ssl'] !== 'false',
  };
}

function plainHost(url: URL): string[] {
  return url.protocol === 'http:' ? [url.hostname] : [];
}

/** Fills a folder that every package manager can take as its home. It is mounted, and so is never part of a layer. */
export async function writeSettings(dir: string, { cafile, ...npmrc }: Npmrc): Promise<string> {
  const bundles = [cafile, process.env.NODE_EXTRA_CA_CERTS].flatMap((file) => file || []);
  const certificates = await Promise.all(bundles.map((file) => fs.readFile(file, 'utf8').catch(() => '')));
  // Yarn 1 sends a login for a package without a scope only when told to.
  const always = Object.keys(npmrc)
    .filter((name) => name.startsWith('//'))
    .map((name) => `${name.replace(/\w+$/, 'always-auth')}=true\n`);
  await Promise.all([
    fs.writeFile(path.join(dir, '.npmrc'), ini.stringify(npmrc)),
    fs.writeFile(path.join(dir, 'yarn.npmrc'), ini.stringify(npmrc) + always.join('')),
    fs.writeFile(path.join(dir, '.yarnrc'), `registry ${JSON.stringify(npmrc.registry)}\n`),
    fs.writeFile(path.join(dir, '.yarnrc.yml'), JSON.stringify(berrySettings(npmrc))),
    cafile && fs.writeFile(path.join(dir, 'ca.pem'), certificates.join('\n')),
  ]);
  return dir;
}
