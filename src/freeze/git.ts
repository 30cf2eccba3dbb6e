import { execa } from 'execa';
import { Unverifiable } from '../errors.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** The most that one git command may print. It bounds the diff. */
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
/** Git hooks export these, and they would point every command at the hook's own repository. */
const REPOSITORY_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_OBJECT_DIRECTORY', 'GIT_COMMON_DIR'];

/** For our own scratch repositories: no filter, hook or line-ending setting of the user's applies. */
export const NO_USER_CONFIG = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_COUNT: '0' };

/** Runs git without prompts, and leaves the exit code to the caller. */
export async function tryGit(
  dir: string,
  args: string[],
  { input = '', env, timeoutMs, signal }: GitOptions = {},
): Promise<{ ok: boolean; stdout: Buffer; problem: string }> {
  const result = await execa('git', ['-C', dir, '-c', 'core.fsmonitor=false', ...args], {
    input,
    env: {
      ...Object.fromEntries(REPOSITORY_VARIABLES.map((name) => [name, undefined])),
      GIT_TERMINAL_PROMPT: '0',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_LITERAL_PATHSPECS: '1',
      GIT_OPTIONAL_LOCKS: '0',
      ...env,
    },
    timeout: timeoutMs,
    cancelSignal: signal,
    encoding: 'buffer',
    maxBuffer: MAX_OUTPUT_BYTES,
    stripFinalNewline: false,
    reject: false,
  });
  if (result.isMaxBuffer) {
    const cause = `git ${args[0]} printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MB, which is past our limit.`;
    throw new Unverifiable('too-large', cause, 'Split the change, or keep generated data out of it.');
  }
  const problem =
    Buffer.from(result.stderr ?? [])
      .toString()
      .trim() ||
    (result.shortMessage ?? '');
  const stdout = result.stdout ?? new Uint8Array();
  return { ok: !result.failed, stdout: Buffer.from(stdout.buffer, stdout.byteOffset, stdout.length), problem };
}

export async function git(dir: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const { ok, stdout, problem } = await tryGit(dir, args, options);
  if (ok) return stdout;
  throw new Unverifiable('git-failed', `git ${args[0]} failed: ${problem}`, 'Check the clone, then run again.');
}

/** A one-line answer, or undefined where git has none. */
export async function askGit(dir: string, args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(dir, args);
  return ok ? stdout.toString().trim() : undefined;
}
