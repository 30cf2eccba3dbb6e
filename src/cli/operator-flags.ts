import path from 'node:path';
import type { Command } from 'commander';
import { defaultCacheDir } from '../workspace/cache.ts';
import type { Operator } from '../workspace/operator.ts';

export interface OperatorFlags {
  cacheDir?: string;
  allowEnv?: string[];
  toolCache?: string[];
  sandbox?: boolean;
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withOperatorFlags(command: Command): Command {
  return command
    .option('--cache-dir <dir>', 'where installs and results are kept (default: ~/.cache/pair-verify)')
    .option('--allow-env <name>', 'a variable that the policy may pass into the sandbox; repeatable', repeated)
    .option('--tool-cache <dir>', 'a folder to show read-only in the sandbox; repeatable', repeated);
}

export function operatorFrom({ cacheDir, allowEnv = [], toolCache = [], sandbox = true }: OperatorFlags): Operator {
  return {
    cacheDir: path.resolve(cacheDir ?? defaultCacheDir()),
    sandbox,
    variables: Object.fromEntries(Object.entries(process.env).filter(([name]) => allowEnv.includes(name))) as Record<
      string,
      string
    >,
    toolCaches: toolCache.map((dir) => path.resolve(dir)),
  };
}
