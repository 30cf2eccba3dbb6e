import fs from 'node:fs/promises';
import path from 'node:path';
import { distDir } from '../product.ts';
import type { Outcome, Sandbox, Task } from '../sandbox/sandbox.ts';
import type { Scratch } from './scratch.ts';

/**
 * A command to run over a throwaway copy of a tree. It finds the programs built from `*.inside.ts` at
 * `$PAIR_VERIFY_INSIDE/<name>.cjs`, and may write results to `$PAIR_VERIFY_OUT`.
 */
export interface Job extends Task {
  /** Laid over the tree first, by path from its root. Null removes a file. */
  files?: Record<string, string | null>;
  /** Start the policy's services first. */
  services?: boolean;
  /**
   * The command is the repository's own, or the policy's. Only then does it get the network and the variables that the
   * policy allows, and only then does it run under `--no-sandbox`.
   */
  own?: boolean;
}

export interface JobResult extends Outcome {
  /** The files that the job wrote directly in `$PAIR_VERIFY_OUT`, by name. The change's code can forge them. */
  reports: Map<string, string>;
  /** The policy's `setup` failed, so the command never started. */
  setupFailed: boolean;
}

export interface Tree {
  /** The one way to run anything over a commit. What the job writes is thrown away. */
  run(job: Job): Promise<JobResult>;
  /** Like `run`, and also gives a new tree that keeps what the job wrote. */
  extend(job: Job): Promise<{ result: JobResult; tree: Tree }>;
}

export interface TreeSettings {
  sandbox: Sandbox;
  scratch: Scratch;
  /** Shell lines before every command, as for putting the package manager on PATH. */
  prelude: string;
  /** The policy's command that starts services. */
  setup?: string;
  /** What the policy allows the repository's own commands. */
  allowed: { network: boolean; env: Record<string, string> };
}

const MAX_REPORT_BYTES = 128 * 2 ** 20;
const SETUP_DONE = '.setup-done';
/** An overlay cannot rename a folder that came from a layer. */
const OVERLAY_LIMIT = /\bEXDEV\b|Invalid cross-device link/;

export function isRepositoryPath(file: string): boolean {
  return !file.includes('\0') && file.split('/').every((part) => !['', '.', '..'].includes(part));
}

/** Files are copied in from inside the sandbox, where a symlink of the change's leads nowhere. */
async function stageFiles(files: Record<string, string | null>, dir: string): Promise<string> {
  const names = Object.keys(files);
  const outside = names.find((name) => !isRepositoryPath(name));
  if (outside !== undefined) throw new Error(`"${outside}" is not a path inside the repository.`);
  if (names.length === 0) return '';
  await fs.mkdir(path.join(dir, 'tree'));
  await fs.writeFile(path.join(dir, 'names'), names.join('\0'));
  for (const [name, text] of Object.entries(files)) {
    if (text === null) continue;
    await fs.mkdir(path.dirname(path.join(dir, 'tree', name)), { recursive: true });
    await fs.writeFile(path.join(dir, 'tree', name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  return 'xargs -0 rm -rf -- <"$PAIR_VERIFY_FILES/names" && cp -R "$PAIR_VERIFY_FILES/tree/." . || exit 125';
}

/** Regular files only: a symlink or a pipe there must not make us read the host or wait. */
async function readReports(dir: string): Promise<Map<string, string>> {
  const reports = new Map<string, string>();
  let budget = MAX_REPORT_BYTES;
  await fs.chmod(dir, 0o700);
  for (const name of (await fs.readdir(dir)).sort()) {
    const stats = await fs.lstat(path.join(dir, name)).catch(() => undefined);
    if (!stats?.isFile() || stats.size > budget) continue;
    budget -= stats.size;
    reports.set(name, await fs.readFile(path.join(dir, name), 'utf8').catch(() => ''));
  }
  return reports;
}

export function openTree(layers: string[], settings: TreeSettings): Tree {
  const { sandbox, scratch, allowed } = settings;

  async function attempt(job: Job, over: string[], dir: string): Promise<{ result: JobResult; layers: string[] }> {
    if (!sandbox.isolated && !job.own) throw new Error('Generated code never runs outside the sandbox.');
    const [out, files] = [path.join(dir, 'out'), path.join(dir, 'files')];
    await Promise.all([fs.mkdir(out), fs.mkdir(files)]);
    const setup = job.services && settings.setup;
    const script = [
      await stageFiles(job.files ?? {}, files),
      settings.prelude,
      setup ? `set -e\n${setup}\n[ $? = 0 ]\nset +e\ncd "$PAIR_VERIFY_ROOT"; : >"$PAIR_VERIFY_OUT/${SETUP_DONE}"` : '',
      job.command,
    ];
    const task: Task = {
      ...job,
      command: ['export PAIR_VERIFY_ROOT="$PWD"', ...script].join('\n'),
      env: { CI: 'true', ...(job.own ? allowed.env : {}), ...job.env },
      network: job.own && (job.network ?? allowed.network),
      mounts: {
        ...job.mounts,
        inside: { dir: path.join(distDir(), 'inside') },
        files: { dir: files },
        out: { dir: out, writable: true },
      },
    };
    const { layers: after, ...outcome } = await sandbox.run(task, { layers: over, scratch: dir });
    const reports = await readReports(out);
    return {
      result: { ...outcome, setupFailed: Boolean(setup) && !reports.delete(SETUP_DONE), reports },
      layers: after,
    };
  }

  async function execute(job: Job, keep: boolean): Promise<{ result: JobResult; layers: string[] }> {
    const dir = await scratch.make();
    try {
      const first = await attempt(job, layers, dir);
      if (first.result.exitCode === 0 || job.connect || !OVERLAY_LIMIT.test(first.result.output)) return first;
      const [copy, copying] = [path.join(dir, 'again'), path.join(dir, 'copying')];
      await Promise.all([fs.mkdir(path.join(copy, 'box'), { recursive: true }), fs.mkdir(copying)]);
      const mounts = { copy: { dir: path.join(copy, 'box'), writable: true } };
      await sandbox.run(
        { command: 'cp -a ../. "$PAIR_VERIFY_COPY"', mounts, timeoutMs: job.timeoutMs, signal: job.signal },
        { layers, scratch: copying },
      );
      return await attempt(job, [], copy);
    } finally {
      if (!keep) scratch.discard(dir);
    }
  }

  return {
    run: async (job) => (await execute(job, false)).result,
    async extend(job) {
      const { result, layers: after } = await execute(job, true);
      return { result, tree: openTree(after, settings) };
    },
  };
}
