import path from 'node:path';
import { execa } from 'execa';
import { digestOf } from '../../digest.ts';
import { memo } from '../../memo.ts';
import { PROXY_URL } from '../../sandbox/network/proxy-address.ts';
import type { Command } from '../commands.ts';
import { openTree, type Tree } from '../tree.ts';
import type { Installed, WorkspaceSettings } from '../workspace.ts';
import { pick } from './fields.ts';
import { USE_SETTINGS, writeSettings } from './home.ts';
import { QUIET, recipeFor, toolFor } from './managers.ts';
import { binModes, ownScripts } from './own-scripts.ts';
import type { Project } from './project.ts';
import { operatorNpmrc, registriesOf } from './registries.ts';
import { asNpmrc, DEFAULT_REGISTRY, REGISTRY_KEY } from './settings.ts';
import { readSettings, type Skeleton, skeletonOf, writeSkeleton } from './skeleton.ts';
import { InstallFailed, installPackages, type StepSettings, scriptVariables, toolLayer } from './steps.ts';

/** Raise it when an equal key would give a different layer. */
const LAYER_FORMAT = 1;
const TOOL_PATH = 'export PATH="$(dirname "$PAIR_VERIFY_ROOT")/tools/node_modules/.bin:$PATH"';
const NO_SCRIPTS = /^ignore-scripts[= ]true|"ignoreScripts":true/m;

export interface Subject {
  commit: string;
  project: Project;
  /** The host folder with the commit's files. */
  source: string;
  /** To run after the Node packages are in place. */
  install?: Command;
}

/** The Node on PATH runs the repository's commands, and may not be the one that runs us. */
async function nodeOnPath(): Promise<{ version: string; file: string }> {
  const { stdout } = await execa('sh', ['-c', 'node --version && realpath "$(command -v node)"'], { reject: false });
  const [version, file] = stdout.split('\n');
  return { version: version || process.version, file: file || process.execPath };
}

function quietLine({ manager }: Project): string {
  return `export npm_config_update_notifier=false ${QUIET[manager]}`;
}

/** Yarn refuses to start if a settings file names a variable that is not set, and scripts are given no token. */
function placeholders(settings: Map<string, string>): string {
  const names = [...settings.values()].flatMap((text) => text.match(/(?<=\$\{)[A-Za-z_]\w*(?=\})/g) ?? []);
  return names.map((name) => `export ${name}="\${${name}-}"`).join('\n');
}

function runsScripts({ written }: Skeleton): boolean {
  return !['.npmrc', '.yarnrc', 'pnpm-workspace.yaml'].some((file) => NO_SCRIPTS.test(written.get(file) ?? ''));
}

/** What the commit's own code does to the install. It is done for each commit, and never cached. */
async function finish(tree: Tree, commands: Command[], step: StepSettings): Promise<Installed> {
  const { open } = step.registries;
  let current = tree;
  for (const { run: command, timeoutMs } of commands) {
    step.progress(`Installing (${command})`);
    const { result, tree: after } = await current.extend({
      command: `${step.sandbox.isolated ? USE_SETTINGS : ''}\n${command}`,
      env: scriptVariables(open),
      mounts: { settings: { dir: await writeSettings(await step.scratch.make(), open) } },
      timeoutMs,
      own: true,
      network: true,
      signal: step.signal,
    });
    if (result.exitCode !== 0) return { tree: current, failure: { ...result, command } };
    current = after;
  }
  return { tree: current };
}

/** Gives the function that installs a commit. Commits with equal keys share one install, even a pending one. */
export function openInstaller(settings: WorkspaceSettings): (subject: Subject) => Promise<Installed> {
  const { repo, policy, operator, sandbox, scratch, cache } = settings;
  const env = pick(operator.variables, (name) => policy.sandbox.env.includes(name));
  const allowed = { network: policy.sandbox.network && !operator.forbidPolicyNetwork, env };
  const settingsAt = memo((commit: string) => readSettings(repo, commit));
  const findNode = memo<void, ReturnType<typeof nodeOnPath>>(nodeOnPath);
  const pending = new Map<string, Promise<string>>();

  function once(key: unknown, make: () => Promise<string>): Promise<string> {
    const digest = digestOf(key);
    const layer = pending.get(digest) ?? make();
    pending.set(digest, layer);
    return layer;
  }

  async function stepSettings(commit: string, timeoutMs: number): Promise<StepSettings> {
    const [npmrc, tip, own] = await Promise.all([
      findNode().then(({ file }) => operatorNpmrc(operator.registryVariables ?? process.env, file)),
      settingsAt(settings.tip).then(asNpmrc),
      settingsAt(commit).then(asNpmrc),
    ]);
    const proxied = { ...pick(npmrc, (name) => name !== 'noproxy'), proxy: PROXY_URL, 'https-proxy': PROXY_URL };
    const machine = operator.publicNetworkOnly ? proxied : npmrc;
    // The manager holds the credentials, so the commit has no say in where it comes from.
    const trusted = registriesOf(machine, tip, tip, operator.variables);
    return { ...settings, timeoutMs, trusted, registries: registriesOf(machine, tip, own, operator.variables) };
  }

  /** Adds to `layers` as it goes, so that a failed install still has its manager. */
  async function addLayers(layers: string[], subject: Subject, skeleton: Skeleton, step: StepSettings): Promise<void> {
    const { commit, project, source } = subject;
    const { manager, lockFile } = project;
    const { version: node } = await findNode();
    const lock = (manager !== 'npm' && lockFile && (await repo.read(commit, lockFile))) || '';
    const wanted = toolFor(project, lock, await settingsAt(commit), Number.parseInt(node.slice(1), 10));
    const tool = wanted && (await once(wanted, () => toolLayer(wanted, { ...step, registries: step.trusted })));
    if (tool) layers.push(tool);
    // Later Yarns run no script before an install, even with nothing to install.
    const isEmpty = skeleton.linked.length === 1 && project.root.dependencies.length === 0;
    if (isEmpty && manager !== 'berry') return;

    const { open, secret } = step.registries;
    const origins = [pick(open, (name) => REGISTRY_KEY.test(name) || name === 'nodedir'), Object.keys(secret)];
    const machine = [node, process.platform, process.arch, sandbox.isolated];
    const key = [LAYER_FORMAT, manager, wanted, [...skeleton.written], [...skeleton.copied], origins, machine];
    const make = async (): Promise<string> => {
      const box = await scratch.make();
      const registry = open.registry ?? DEFAULT_REGISTRY;
      await writeSkeleton(skeleton, { source, dir: path.join(box, 'repo'), lockFile, registry });
      const recipe = recipeFor(project, wanted?.versions[0] ?? '');
      await installPackages(
        box,
        { recipe, tool, prelude: quietLine(project), runScripts: runsScripts(skeleton) },
        step,
      );
      return box;
    };
    layers.unshift(await once(key, () => cache.folder('installs', key, make)));
  }

  return async (subject) => {
    const { commit, project, source, install } = subject;
    const layers: string[] = [];
    const unset = project.manager === 'npm' ? '' : placeholders(await settingsAt(commit));
    // The source lies on top, and so hides the skeleton.
    const treeNow = (): Tree => {
      const prelude = `${project.manager === 'npm' ? '' : TOOL_PATH}\n${quietLine(project)}\n${unset}`;
      const { setup } = policy.sandbox;
      return openTree([...layers, path.dirname(source)], { sandbox, scratch, prelude, setup, allowed });
    };
    if (!policy.commands.install) return { tree: treeNow() };

    const timeoutMs = policy.commands.install.timeout * 1000;
    const [step, skeleton, files] = await Promise.all([
      stepSettings(commit, timeoutMs),
      settingsAt(commit).then((texts) => skeletonOf(repo, commit, project, texts)),
      repo.list(commit),
    ]);
    const output = skeleton.linked.find(({ broken }) => broken)?.broken;
    if (output) {
      const { command } = recipeFor(project, '');
      return { tree: treeNow(), failure: { command, output, exitCode: 1, timedOut: false, wallMs: 0 } };
    }
    try {
      await addLayers(layers, subject, skeleton, step);
    } catch (error) {
      if (error instanceof InstallFailed) return { tree: treeNow(), failure: error.failure };
      throw error;
    }
    const scripts = runsScripts(skeleton) ? ownScripts(skeleton.linked, project.manager, files) : [];
    const run = [...binModes(skeleton.linked, files), ...scripts].join(' && ');
    return finish(treeNow(), [...(run ? [{ run, timeoutMs, junit: [] }] : []), ...(install ? [install] : [])], step);
  };
}
