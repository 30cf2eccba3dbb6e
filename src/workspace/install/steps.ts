import fs from 'node:fs/promises';
import path from 'node:path';
import { Unverifiable } from '../../errors.ts';
import { distDir } from '../../product.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { limitHit } from '../../sandbox/limits/notice.ts';
import { REFUSAL } from '../../sandbox/network/proxy-address.ts';
import type { Outcome, Task } from '../../sandbox/sandbox.ts';
import type { WorkspaceSettings } from '../workspace.ts';
import { USE_SETTINGS, writeSettings } from './home.ts';
import { NPM_FETCH_FLAGS, type Recipe, type Tool } from './managers.ts';
import { type Registries, redact } from './registries.ts';
import type { Npmrc } from './settings.ts';

export type Failure = Outcome & { command: string };

/** Thrown so that the cache keeps nothing. */
export class InstallFailed extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(`${failure.command} failed`);
    this.failure = failure;
  }
}

export interface StepSettings extends WorkspaceSettings {
  registries: Registries;
  /** The same as the base's tip has them. */
  trusted: Registries;
  timeoutMs: number;
}

const UNREACHABLE =
  /\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ESOCKETTIMEDOUT|E(NET|HOST)UNREACH|ERR_SOCKET_TIMEOUT|SELF_SIGNED_CERT\w*|UNABLE_TO_(GET|VERIFY)\w+|CERT_HAS_EXPIRED|(E|ERR_PNPM_FETCH_)(429|50\d))\b|Could not resolve host|trouble with your network|(Request failed \\?"|Response Code: )(429|50\d)/;
const REFUSED =
  /\b((E|ERR_PNPM_FETCH_)40[137]|ENEEDAUTH|YN0041|YN0033)\b|(Request failed \\?"|Response Code: )40[137]|Permission denied \(publickey/;
const FULL_DISK = /\bENOSPC\b/;

/** Throws for a fetch that failed through no fault of the commit. No code of the change wrote this output. */
function blameMachine(output: string): void {
  // A warning may tell of a request that went through on the next try.
  const errors = output.replace(/^(npm warn|npm http|warning|\s?WARN).*$/gm, '');
  const stop = (rule: string, cause: string, remedy: string): never => {
    throw new Unverifiable(rule, cause, remedy, excerpt(output));
  };
  if (FULL_DISK.test(errors))
    stop('disk-full', 'the disk filled up during the install.', 'Free some space and run again.');
  if (errors.includes(REFUSAL)) {
    const remedy = 'Use a public address, or ask whoever runs Pair Verify to add this one to their registries.';
    stop('address-refused', 'the install needs an address that is not public.', remedy);
  }
  if (REFUSED.test(errors)) {
    const remedy = `Put a valid token in the npmrc of the user who runs Pair Verify. If the base's .npmrc names a variable, allow it:\n--allow-env NPM_TOKEN`;
    stop('registry-refused', 'the package registry refused the credentials.', remedy);
  }
  if (UNREACHABLE.test(errors)) {
    const remedy =
      'Check the network, and the registry, proxy and cafile in the npmrc of the user who runs Pair Verify.';
    stop('registry-unreachable', 'the package registry could not be reached.', remedy);
  }
}

/** Runs with network directly on `box`, a folder that holds `repo/`, so the result is a plain layer. */
async function runOn(box: string, npmrc: Npmrc, task: Omit<Task, 'timeoutMs'>, step: StepSettings): Promise<Outcome> {
  const { sandbox, scratch, timeoutMs, signal } = step;
  const [dir, home] = await Promise.all([scratch.make(), scratch.make()]);
  await fs.rename(box, path.join(dir, 'box'));
  try {
    const mounts = {
      ...task.mounts,
      settings: { dir: await writeSettings(home, npmrc), writable: true },
      inside: { dir: path.join(distDir(), 'inside') },
    };
    const command = `set -e${USE_SETTINGS}\n${task.command}`;
    // Even a registry on loopback lies beyond the proxy.
    const allProxied: Task['env'] = step.operator.publicNetworkOnly && { NO_PROXY: '', no_proxy: '' };
    const env = { CI: 'true', NO_COLOR: '1', ...task.env, ...allProxied };
    const { layers: _, ...outcome } = await sandbox.run(
      { command, env, mounts, network: true, timeoutMs, signal },
      { layers: [], scratch: dir },
    );
    await fs.rename(path.join(dir, 'box'), box);
    return { ...outcome, output: redact(outcome.output, step.registries) };
  } finally {
    scratch.discard(home);
  }
}

/** The one step that holds credentials. Its home, with the manager's logs and caches, is thrown away. */
async function fetchInto(box: string, task: Omit<Task, 'timeoutMs'>, step: StepSettings): Promise<Outcome> {
  const guard = `export HOME="$PAIR_VERIFY_SETTINGS" NODE_OPTIONS="--require \\"$PAIR_VERIFY_INSIDE/fetch-guard.cjs\\""`;
  const { open, secret } = step.registries;
  const env = { ...task.env, PAIR_VERIFY_LOGGED_IN: Object.keys(secret).length > 0 ? '1' : '' };
  const outcome = await runOn(
    box,
    { ...open, ...secret },
    { ...task, env, command: `${guard}\n${task.command}` },
    step,
  );
  if (outcome.exitCode !== 0 && !limitHit(outcome)) blameMachine(outcome.output);
  return outcome;
}

/** A layer with a package manager's programs in `tools/node_modules/.bin`. */
export function toolLayer({ name, versions }: Tool, step: StepSettings): Promise<string> {
  return step.cache.folder('managers', [name, versions, step.registries.open.registry], async () => {
    step.progress(`Fetching ${name} ${versions[0]}`);
    const box = await step.scratch.make();
    const tries = versions.map((version) => `npm install --prefix . ${NPM_FETCH_FLAGS} '${name}@${version}'`);
    const outcome = await fetchInto(box, { command: `mkdir ../tools; cd ../tools\n${tries.join(' || ')}` }, step);
    if (outcome.exitCode !== 0) throw new InstallFailed({ ...outcome, command: `npm install ${name}@${versions[0]}` });
    return box;
  });
}

/** Installs into `box`, which holds a skeleton. `prelude` sets up the manager, whose layer is `tool`. */
export async function installPackages(
  box: string,
  { recipe, tool, prelude, runScripts }: { recipe: Recipe; tool?: string; prelude: string; runScripts: boolean },
  step: StepSettings,
): Promise<void> {
  const store = await step.scratch.make();
  const mounts = { store: { dir: store, writable: true }, ...(tool ? { manager: { dir: tool } } : {}) };
  const start = `${tool ? 'export PATH="$PAIR_VERIFY_MANAGER/tools/node_modules/.bin:$PATH"' : ''}\n${prelude}\n`;
  const check = (outcome: Outcome): void => {
    if (outcome.exitCode !== 0) throw new InstallFailed({ ...outcome, command: recipe.command });
  };
  try {
    step.progress(`Fetching packages (${recipe.command})`);
    check(await fetchInto(box, { command: start + recipe.fetch, mounts }, step));
    if (!runScripts) return;
    step.progress("Running the packages' install scripts");
    const { open } = step.registries;
    check(await runOn(box, open, { command: start + recipe.scripts, mounts, env: scriptVariables(open) }, step));
  } finally {
    step.scratch.discard(store);
  }
}

/** For node-gyp and for scripts that download, which read variables and no npmrc. */
export function scriptVariables(open: Npmrc): Record<string, string> {
  const variables = {
    npm_config_nodedir: open.nodedir,
    npm_config_python: open.python,
    HTTP_PROXY: open.proxy,
    HTTPS_PROXY: open['https-proxy'],
    NO_PROXY: open.noproxy,
  };
  return Object.fromEntries(Object.entries(variables).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
