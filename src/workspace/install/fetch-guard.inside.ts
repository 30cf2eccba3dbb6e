// Loaded into a package manager while it holds credentials. Despite --ignore-scripts, each of them starts scripts or a
// second package manager for some git and local dependencies. Here every program but git becomes one that does nothing.
import { ChildProcess } from 'node:child_process';
import path from 'node:path';

interface Launch {
  file: string;
  args: string[];
}

const REFUSAL = 'echo Yarn 1 may not clone a git dependency while it holds a registry login. >&2; exit 1';
const gits = ['git', ...(process.env.PATH ?? '').split(':').map((dir) => path.join(dir, 'git'))];
const prototype = ChildProcess.prototype as unknown as { spawn(launch: Launch): unknown };
const { spawn } = prototype;

prototype.spawn = function guarded(launch: Launch): unknown {
  const isGit = gits.includes(launch.file);
  if (isGit && !process.env.PAIR_VERIFY_NO_GIT) return spawn.call(this, launch);
  return spawn.call(this, { ...launch, file: '/bin/sh', args: ['sh', '-c', isGit ? REFUSAL : ':'] });
};
