import type { ChildProcess } from 'node:child_process';

/** What Node makes of a call to `spawn`, `exec` or `fork`. `args[0]` is the program's name. */
export interface Spawn {
  file: string;
  args: string[];
  cwd?: string;
  envPairs: string[];
}

/** Lets `adjust` change each child of this process just before it starts. */
export function beforeSpawn(adjust: (spawn: Spawn, child: ChildProcess) => void): void {
  const { prototype } = require('node:child_process').ChildProcess;
  const start = prototype.spawn;
  prototype.spawn = function (this: ChildProcess, spawn: Spawn): unknown {
    adjust(spawn, this);
    return start.call(this, spawn);
  };
}

export function variableOf(spawn: Spawn, name: string): string | undefined {
  return spawn.envPairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
}

export function setVariable(spawn: Spawn, name: string, value: string): void {
  spawn.envPairs = [...spawn.envPairs.filter((pair) => !pair.startsWith(`${name}=`)), `${name}=${value}`];
}
