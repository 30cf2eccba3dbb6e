import type { Manager, Project } from './project.ts';

/** How one package manager installs in two steps. Both find a download folder at `$PAIR_VERIFY_STORE`. */
export interface Recipe {
  /** What a person would type to the same end. */
  command: string;
  /** Downloads and links, and runs no script. */
  fetch: string;
  /** Runs the dependencies' scripts. */
  scripts: string;
}

/** Keeps a manager from updating itself, reinstalling or reporting home when it runs a script. */
export const QUIET: Record<Manager, string> = {
  npm: '',
  pnpm: ['npm', 'pnpm']
    .flatMap((prefix) =>
      ['verify_deps_before_run', 'manage_package_manager_versions', 'package_manager_strict', 'update_notifier'].map(
        (name) => `${prefix}_config_${name}=false`,
      ),
    )
    .join(' '),
  yarn: 'YARN_DISABLE_SELF_UPDATE_CHECK=true',
  berry: 'YARN_NODE_LINKER=node-modules YARN_ENABLE_TELEMETRY=0',
};

export const NPM_FETCH_FLAGS = '--ignore-scripts --no-audit --no-fund --no-update-notifier';

/** `npm rebuild` fails for an optional package, which `npm ci` would leave out. This shell notes it for removal. */
const NPM_SCRIPTS = `
cat >"$PAIR_VERIFY_STORE/shell" <<'END'
#!/bin/sh
optional='process.exit(require(process.argv[1] + "/node_modules/.package-lock.json").packages[path.relative(process.argv[1], ".")]?.optional ? 0 : 1)'
sh "$@" || { node -e "$optional" "$npm_config_local_prefix" && printf '%s\\0' "$PWD" >>"$PAIR_VERIFY_STORE/failed"; }
END
chmod +x "$PAIR_VERIFY_STORE/shell"
: >"$PAIR_VERIFY_STORE/failed"
npm rebuild --script-shell "$PAIR_VERIFY_STORE/shell" --cache "$PAIR_VERIFY_STORE/npm"
xargs -0 rm -rf -- <"$PAIR_VERIFY_STORE/failed"`;

function npm(locked: boolean): Recipe {
  const command = locked ? 'npm ci' : 'npm install';
  const flags = `${NPM_FETCH_FLAGS} --omit-lockfile-registry-resolved ${locked ? '--package-lock' : '--no-package-lock'}`;
  return { command, fetch: `${command} --include=dev ${flags}`, scripts: NPM_SCRIPTS };
}

function pnpm(locked: boolean): Recipe {
  const command = `pnpm install --${locked ? '' : 'no-'}frozen-lockfile`;
  const flags = '--config.store-dir="$PAIR_VERIFY_STORE/pnpm" --config.package-import-method=copy';
  return {
    command,
    fetch: `${command} --ignore-scripts --ignore-pnpmfile --reporter=append-only ${flags}`,
    scripts: `pnpm rebuild --recursive --pending --config.include-workspace-root=true --reporter=append-only ${flags}`,
  };
}

function yarn(locked: boolean): Recipe {
  const command = `yarn install ${locked ? '--frozen-lockfile' : '--pure-lockfile'}`;
  const flags = '--non-interactive --no-progress --production=false --cache-folder "$PAIR_VERIFY_STORE/yarn"';
  return {
    command,
    // Yarn 1 obeys the proxy and TLS settings of a repository that it clones, so with a login at hand it clones none.
    fetch: `PAIR_VERIFY_NO_GIT=$PAIR_VERIFY_LOGGED_IN npm_config_userconfig="$PAIR_VERIFY_SETTINGS/yarn.npmrc" ${command} --ignore-scripts ${flags}`,
    // Without a lock file Yarn 1 would ask the registry again, now with no login. npm builds the same layout.
    scripts: locked ? `${command} --prefer-offline ${flags}` : NPM_SCRIPTS,
  };
}

function berry(locked: boolean, version: string): Recipe {
  const command = locked ? 'yarn install --immutable' : 'yarn install';
  const env =
    'YARN_ENABLE_IMMUTABLE_INSTALLS=0 YARN_ENABLE_GLOBAL_CACHE=1 YARN_GLOBAL_FOLDER="$PAIR_VERIFY_STORE/yarn"';
  return {
    command,
    fetch: `${env} ${command} ${/^\^?2\b/.test(version) ? '--skip-builds' : '--mode=skip-build'}`,
    scripts: `${env} yarn install --inline-builds`,
  };
}

export function recipeFor({ manager, lockFile }: Project, version: string): Recipe {
  return { npm, pnpm, yarn, berry }[manager](lockFile !== undefined, version);
}

/** The npm package that holds a manager, and the versions to try, best first. */
export interface Tool {
  name: string;
  versions: string[];
}

/** Yarn's major version, by the version of its lock file. */
const BERRY_MAJORS: Record<string, string> = { 4: '2', 5: '3', 6: '3' };

/** `lock` is the start of the lock file. npm itself is the machine's. */
export function toolFor(project: Project, lock: string, settings: Map<string, string>, node: number): Tool | undefined {
  const { manager, root } = project;
  const withMajor = (exact: string | undefined, major: string): string[] =>
    exact ? [exact, `^${Number.parseInt(exact, 10)}`] : [`^${major}`];
  if (manager === 'npm') return undefined;
  if (manager === 'yarn') return { name: 'yarn', versions: withMajor(project.pinned, '1') };
  if (manager === 'berry') {
    const released = /yarn-(\d+\.\d+\.\d+)\.c?js/.exec(settings.get('.yarnrc.yml') ?? '')?.[1];
    const major = BERRY_MAJORS[/^ {2}version: (\d+)\r?$/m.exec(lock)?.[1] ?? ''] ?? '4';
    return { name: '@yarnpkg/cli-dist', versions: withMajor(project.pinned ?? released, major) };
  }
  // pnpm 11 needs Node 22.
  const newest = node >= 22 ? 11 : 10;
  if (Number.parseInt(project.pinned ?? '0', 10) > newest) return { name: 'pnpm', versions: [`^${newest}`] };
  // Versions 9 and 10 share a lock format. Only 10 reads settings from the workspace file, and only 9 builds unasked.
  const isTen =
    /^(?!packages|catalog)\w+:/m.test(settings.get('pnpm-workspace.yaml') ?? '') ||
    JSON.stringify(root.manifest.pnpm ?? {}).includes('BuiltDependencies') ||
    /^packageExtensionsChecksum: sha256|^ {4}hash: \w{64}/m.test(lock);
  const major = { 5: '7', 6: '8' }[/^lockfileVersion: '?(\d+)/m.exec(lock)?.[1] ?? ''] ?? (isTen ? '10' : '9');
  // Before 8.3.1, pnpm's requests fail on Node 20 and later. The last 7 has the fix, and reads older lock files.
  if (/^[1-7]\./.test(project.pinned ?? '')) return { name: 'pnpm', versions: ['^7'] };
  const isBroken = /^8\.([0-2]\.|3\.0)/.test(project.pinned ?? '');
  return { name: 'pnpm', versions: withMajor(project.pinned, major).slice(isBroken ? 1 : 0) };
}
