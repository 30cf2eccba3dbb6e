import ini from 'ini';
import { defaultUrl } from 'registry-url';
import { type Fields, fieldsOf, parseYaml, pick, textOf } from './fields.ts';

/** Settings by their names in an npmrc. */
export type Npmrc = Record<string, string>;

export const SETTINGS_FILES = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml'];
export const DEFAULT_REGISTRY = defaultUrl;
export const REGISTRY_KEY = /^(@[\w.-]+:)?registry$/;

/**
 * The settings that say what is installed and where. No other setting of the change's reaches a package manager that
 * holds credentials, since many of them run a program, choose a proxy or weaken TLS.
 */
const LAYOUT = new Set(
  `legacypeerdeps strictpeerdeps force installlinks installstrategy legacybundling preferdedupe omit include
  ignorescripts allowscripts ignoreoptional ignoreengines ignoreplatform workspacesexperimental
  packages catalog catalogs overrides packageextensions patcheddependencies peerdependencyrules allowunusedpatches
  allownonappliedpatches onlybuiltdependencies neverbuiltdependencies ignoredbuiltdependencies allowbuilds
  dangerouslyallowallbuilds ignoredoptionaldependencies supportedarchitectures autoinstallpeers strictpeerdependencies
  dedupepeerdependents dedupepeers dedupedirectdeps dedupeinjecteddeps resolvepeersfromworkspaceroot resolutionmode
  hoist hoistpattern publichoistpattern shamefullyhoist hoistworkspacepackages nodelinker linkworkspacepackages
  preferworkspacepackages injectworkspacepackages excludelinksfromlockfile peerssuffixmaxlength sharedworkspacelockfile
  compressionlevel enablescripts enabletransparentworkspaces nmhoistinglimits nmselfreferences defaultprotocol`.split(
    /\s+/,
  ),
);

/** The default registry, or Yarn's alias for it. */
export function isPublicRegistry(address: string): boolean {
  const { host } = URL.parse(address) ?? { host: '' };
  return host === new URL(DEFAULT_REGISTRY).host || /^registry\.yarnpkg\.\w+$/.test(host);
}

export function layoutOf(settings: Fields): Fields {
  return pick(settings, (name) => LAYOUT.has(name.replaceAll('-', '').toLowerCase()));
}

/** `//host/path/`, the prefix that ties a credential to one registry. */
export function scopeOf(registry: string): string {
  return registry.replace(/^https?:/, '').replace(/\/?$/, '/');
}

export function parseNpmrc(text = ''): Npmrc {
  const values = Object.entries(ini.parse(text)).filter(([, value]) => typeof value !== 'object');
  return Object.fromEntries(values.map(([name, value]) => [name, String(value)]));
}

/** Yarn 1 writes `name value`, and `--install.name value` for a flag. */
function yarnrcAsIni(text = ''): string {
  return text.replace(/^"?(?:--(?:install\.)?)?([^\s"#]+)"?[ \t]+/gm, '$1=');
}

function berryAsNpmrc(settings: Fields): Npmrc {
  const npmrc: Npmrc = {};
  const addLogin = (registry: string, { npmAuthToken, npmAuthIdent }: Fields): void => {
    if (npmAuthToken) npmrc[`${scopeOf(registry)}:_authToken`] = textOf(npmAuthToken);
    if (npmAuthIdent) npmrc[`${scopeOf(registry)}:_auth`] = textOf(npmAuthIdent);
  };
  if (settings.npmRegistryServer) npmrc.registry = textOf(settings.npmRegistryServer);
  const main = npmrc.registry ?? DEFAULT_REGISTRY;
  addLogin(main, settings);
  for (const [scope, value] of Object.entries(fieldsOf(settings.npmScopes))) {
    const server = textOf(fieldsOf(value).npmRegistryServer);
    if (server) npmrc[`@${scope}:registry`] = server;
    addLogin(server || main, fieldsOf(value));
  }
  for (const [server, login] of Object.entries(fieldsOf(settings.npmRegistries))) addLogin(server, fieldsOf(login));
  return npmrc;
}

/** The settings of every package manager, from texts by file name, as one npmrc. */
export async function asNpmrc(texts: Map<string, string>): Promise<Npmrc> {
  return {
    ...parseNpmrc(yarnrcAsIni(texts.get('.yarnrc'))),
    ...parseNpmrc(texts.get('.npmrc')),
    ...berryAsNpmrc(await parseYaml(texts.get('.yarnrc.yml'))),
  };
}

/** The same settings files, written anew with only what shapes the install. JSON is also YAML. */
export async function safeSettings(texts: Map<string, string>): Promise<Map<string, string>> {
  const safe = new Map<string, string>();
  for (const [file, text] of texts) {
    if (file === '.npmrc') safe.set(file, ini.stringify(withoutSections(layoutOf(ini.parse(text)))));
    else if (file === '.yarnrc') safe.set(file, asYarnrc(layoutOf(parseNpmrc(yarnrcAsIni(text)))));
    else safe.set(file, JSON.stringify(layoutOf(await parseYaml(text))));
  }
  return safe;
}

function withoutSections(settings: Fields): Fields {
  return pick(settings, (name) => fieldsOf(settings[name]) !== settings[name]);
}

function asYarnrc(settings: Fields): string {
  const enabled = Object.keys(settings).filter((name) => settings[name] === 'true');
  return enabled.map((name) => `${name} true\n`).join('');
}
