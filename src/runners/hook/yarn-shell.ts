import fs from 'node:fs';
import path from 'node:path';
import { isPlainStep, quote, recordedStep } from '../script.ts';
import { splitScript } from '../shell-lists.ts';
import { fromRoot, narrowed, step } from './record.ts';
import { type Spawn, variableOf } from './spawns.ts';

/** The commands still to come in each running script, by the folder that Yarn makes for one run of a script. */
const remaining = new Map<string, string[]>();

/** Only in a bare `a && b` chain does the exit code of a program decide nothing but whether the next one runs. */
function plainChain(manifest: string, name: string): string[] {
  const script = `${JSON.parse(fs.readFileSync(manifest, 'utf8').trim()).scripts?.[name] ?? ''}`;
  const chain = /[|;(\n]/.test(script) ? [] : (splitScript(script)?.[0]?.chain ?? []);
  return chain.every((command) => command.startsWith('cd ') || isPlainStep(command)) ? chain : [];
}

/** Yarn 2 and later interprets scripts itself, and starts only their programs. Makes such a program a step, if it can. */
export function wrapYarnStep(spawn: Spawn): boolean {
  const names = ['BERRY_BIN_FOLDER', 'npm_package_json', 'npm_lifecycle_event'];
  const [run, manifest, name] = names.map((variable) => variableOf(spawn, variable));
  if (!run || !manifest || !name || run === process.env.BERRY_BIN_FOLDER || !fs.existsSync(manifest)) return false;
  const commands = remaining.get(run) ?? plainChain(manifest, name);
  const index = commands.findIndex(
    (command) => command.split(/\s+/).find((word) => !word.includes('=')) === spawn.file,
  );
  const command = commands[index];
  remaining.set(run, commands.slice(index + 1));
  if (!command) return false;
  const place = { dir: fromRoot(path.dirname(manifest)), parent: step, narrowed };
  const script = recordedStep(command, spawn.args.map(quote).join(' '), place);
  Object.assign(spawn, { file: '/bin/sh', args: ['sh', '-c', script] });
  return true;
}
