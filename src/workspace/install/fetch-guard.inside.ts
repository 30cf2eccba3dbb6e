// Loaded into a package manager while it holds credentials. Despite --ignore-scripts, each of them starts scripts or a
// second package manager for some git and local dependencies. Here every program but git becomes one that does nothing.
import { ChildProcess } from 'node:child_process';
import path from 'node:path';

interface Launch {
  file: string;
  args: string[];
}

const gits = ['git', ...(process.env.PATH ?? '').split(':').map((dir) => path.join(dir, 'git'))];
const prototype = ChildProcess.prototype as unknown as { spawn(launch: Launch): unknown };
const { spawn } = prototype;

prototype.spawn = function guarded(launch: Launch): unknown {
  return spawn.call(
    this,
    gits.includes(launch.file) ? launch : { ...launch, file: '/bin/sh', args: ['sh', '-c', ':'] },
  );
};
