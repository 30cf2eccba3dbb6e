import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { WrongCall } from '../errors.ts';

/** A process that was just killed needs a moment to let go. */
const WAIT_SECONDS = 3;

/**
 * Takes the kernel's lock on a folder and returns what releases it. `flock` locks a file that this process holds open,
 * so the lock outlives `flock` and ends with this process, however that ends.
 */
export function lockFolder(dir: string): () => void {
  const file = fs.openSync(path.join(dir, 'lock'), 'a');
  const { status, error } = spawnSync('flock', ['-w', `${WAIT_SECONDS}`, '3'], {
    stdio: ['ignore', 'ignore', 'ignore', file],
  });
  if (status === 0) return () => fs.closeSync(file);
  fs.closeSync(file);
  if (error) throw new WrongCall(`Cannot lock ${dir}: ${error.message}. Install util-linux, which has flock.`);
  throw new WrongCall(`Another process is using ${dir}. Stop it, or set DATABASE_URL to run several processes.`);
}
