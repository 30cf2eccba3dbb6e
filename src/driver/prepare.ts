import type { Repository } from '../freeze/repository.ts';
import type { AppSettings } from '../policy/checks.ts';
import { matcher } from '../policy/paths.ts';
import type { Witness } from '../report/schema.ts';
import type { Job } from '../workspace/tree.ts';
import type { Installed, Workspace } from '../workspace/workspace.ts';

interface Setting {
  workspace: Workspace;
  repo: Repository;
  signal: AbortSignal;
}

export interface Needs {
  app?: Pick<AppSettings, 'install'>;
  fromBase?: Witness['fromBase'];
}

/** What `lay-base.inside.ts` does, in this order. */
export interface Overlay {
  /** Emptied even of what a build wrote there, but for installed packages. */
  folders: string[];
  remove: string[];
  copy: string[];
}

const TIMEOUT_MS = 900_000;
const OVERLAY_FILE = '.pair-verify-overlay.json';
const PACKAGE_INSTALL = /^(npm (ci|i|install)|pnpm (i|install)|yarn( install)?)( --[\w=-]+)*$/;

const prepared = new WeakMap<Workspace, Map<string, Promise<Installed>>>();

/** An app's install without its leading parts that the workspace has done, with the operator's registries. */
export function leftToInstall(install: string, build: string | undefined): string {
  const parts = install.split('&&');
  const first = parts.findIndex((part) => !PACKAGE_INSTALL.test(part.trim()) && part.trim() !== build);
  return first < 0 ? '' : parts.slice(first).join('&&').trim();
}

async function overlayOf(repo: Repository, commit: string, from: NonNullable<Needs['fromBase']>): Promise<Overlay> {
  const matches = matcher(from.paths);
  const [theirs, ours] = await Promise.all([repo.list(commit), repo.list(from.commit)]);
  const copy = [...ours].filter(([path, { mode }]) => mode !== '160000' && matches(path)).map(([path]) => path);
  const above = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const folders = new Set(copy.flatMap((path) => above(path).find((folder) => matches(`${folder}/`)) ?? []));
  return { folders: [...folders], remove: [...theirs.keys()].filter(matches), copy };
}

async function extend(before: Installed, command: string, job: Omit<Job, 'timeoutMs'>): Promise<Installed> {
  if (before.failure) return before;
  const { result, tree } = await before.tree.extend({ ...job, timeoutMs: TIMEOUT_MS, own: true });
  return result.exitCode === 0 ? { tree } : { tree: before.tree, failure: { ...result, command } };
}

async function prepare(setting: Setting, commit: string, { app, fromBase }: Needs): Promise<Installed> {
  const { workspace, repo, signal } = setting;
  if (fromBase) {
    return extend(await prepareTree(setting, commit, { app }), 'taking files from the base', {
      command: `node "$PAIR_VERIFY_INSIDE/lay-base.cjs" ${OVERLAY_FILE}`,
      files: { [OVERLAY_FILE]: JSON.stringify(await overlayOf(repo, commit, fromBase)) },
      mounts: { base: { dir: await workspace.source(fromBase.commit) } },
      network: false,
      signal,
    });
  }
  const [{ failure }, { tree, build }] = await Promise.all([workspace.installed(commit), workspace.built(commit)]);
  const command = leftToInstall(app?.install ?? '', build?.command);
  return command ? extend({ tree, failure }, command, { command, network: true, signal }) : { tree, failure };
}

/** A built commit, after the app's own install and with the base's files laid over it. Each is made once a run. */
export function prepareTree(setting: Setting, commit: string, needs: Needs): Promise<Installed> {
  const known = prepared.get(setting.workspace) ?? new Map<string, Promise<Installed>>();
  prepared.set(setting.workspace, known);
  const key = JSON.stringify([commit, needs.app?.install, needs.fromBase]);
  // The pair can be cancelled alone, and a gate must not then inherit its rejection.
  const make = (): Promise<Installed> => prepare(setting, commit, needs);
  const tree = known.get(key)?.catch(make) ?? make();
  known.set(key, tree);
  return tree;
}
