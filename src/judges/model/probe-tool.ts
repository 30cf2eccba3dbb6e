import * as z from 'zod';
import type { Context } from '../../context.ts';
import { treeFor, withApp } from '../../driver/with-app.ts';
import { limitHit } from '../../sandbox/limits/notice.ts';
import { maskSecrets } from '../../secrets/secrets.ts';
import { isRepositoryPath, type JobResult } from '../../workspace/tree.ts';
import type { Tool } from './engine.ts';
import { defineTool } from './tool.ts';

const TIMEOUT_SECONDS = 60;
/** Kept from each end of a side's output. */
const KEPT_CHARS = 3000;
const MAX_FILES = 20;
/** The command becomes one argument of a process, and Linux allows an argument 128 KiB. */
const MAX_COMMAND_CHARS = 20_000;
const MAX_PATH_BYTES = 255;

const input = z.object({
  files: z
    .array(z.object({ path: z.string().describe("From the repository's root"), content: z.string() }))
    .describe('New files, written on both sides before the command runs'),
  command: z.string().describe("For sh, in the repository's root"),
});

function mistakeIn({ files, command }: z.infer<typeof input>): string | undefined {
  if (files.length > MAX_FILES) return `A probe may have at most ${MAX_FILES} files.`;
  if (!command.trim() || command.includes('\0') || command.length > MAX_COMMAND_CHARS) {
    return `The command must be text of 1 to ${MAX_COMMAND_CHARS} characters. Put long code in a file.`;
  }
  for (const { path } of files) {
    if (!isRepositoryPath(path) || Buffer.byteLength(path) > MAX_PATH_BYTES) {
      return `A file needs a short path inside the repository, such as probe.mjs. Got ${JSON.stringify(path.slice(0, 300))}.`;
    }
    if (files.some((other) => other.path.startsWith(`${path}/`))) return `${path} is both a file and a folder.`;
  }
  return undefined;
}

function ending({ setupFailed, timedOut, exitCode, output }: JobResult): string {
  if (setupFailed) return 'the services did not start, so the command never ran';
  const limit = limitHit({ timedOut, output });
  if (limit) return `stopped at ${limit}`;
  return timedOut ? `stopped after ${TIMEOUT_SECONDS} seconds` : `exit code ${exitCode}`;
}

function bothEnds(output: string): string {
  const cut = output.length - 2 * KEPT_CHARS;
  return cut > 0 ? `${output.slice(0, KEPT_CHARS)}\n[Cut: ${cut} characters]\n${output.slice(-KEPT_CHARS)}` : output;
}

/** A model's code never counts as the repository's own, so it gets no network and none of the policy's variables. */
export function probeTool(context: Context): Tool {
  const { frozen, workspace, signal } = context;
  const description =
    'Runs a command on both the base and the head, each installed and built, in a sandbox with no network. ' +
    `Gives both exit codes and outputs. Nothing is kept between calls. The limit is ${TIMEOUT_SECONDS} seconds.`;
  return defineTool('run_probe', description, input, async (given) => {
    const probe = { ...given, files: given.files.map((file) => ({ ...file, path: file.path.replace(/^\.\//, '') })) };
    const mistake = mistakeIn(probe);
    if (mistake) return mistake;
    const files = Object.fromEntries(probe.files.map(({ path, content }) => [path, content]));
    const asked = withApp(frozen.app, { files, command: probe.command, timeout: TIMEOUT_SECONDS });
    const job = { files: asked.files, command: asked.command, timeoutMs: asked.timeout * 1000, services: true, signal };

    async function runOn(side: 'base' | 'head'): Promise<string> {
      const commit = frozen[side];
      const [{ tree, failure }, { build }] = await Promise.all([
        treeFor(context, commit, asked),
        workspace.built(commit),
      ]);
      const failed = failure ?? (build?.exitCode === 0 ? undefined : build);
      const result = await tree.run(job);
      const remark = failed ? ` (before it, "${failed.command}" failed)` : '';
      return `=== ${side}: ${ending(result)}${remark}\n${bothEnds(await maskSecrets(result.output))}`;
    }

    return (await Promise.all([runOn('base'), runOn('head')])).join('\n');
  });
}
