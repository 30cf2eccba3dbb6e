// Usage: node bench/mutation.js CLONE COMMIT 'jest [FLAGS]'|'vitest run' [ROUNDS]
// Times mutation of a commit's changed lines against Stryker, in turns, and compares their verdicts.
// Stryker and the commit's packages are installed and run outside the sandbox, so use a repository that you trust.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';

const project = path.resolve(import.meta.dirname, '..');
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'pair-verify-bench-'));
const [dist, main] = [path.join(root, 'dist'), path.join(root, 'main.mjs')];

try {
  execFileSync(process.execPath, [path.join(project, 'scripts/bundle.js'), dist], { stdio: 'inherit' });
  fs.symlinkSync(path.join(project, 'node_modules'), path.join(root, 'node_modules'));
  const entryPoints = [path.join(project, 'bench/mutation/main.ts')];
  await build({ entryPoints, outfile: main, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  const env = { ...process.env, PAIR_VERIFY_DIST: dist };
  process.exitCode =
    spawnSync(process.execPath, [main, ...process.argv.slice(2)], { env, stdio: 'inherit' }).status ?? 1;
} finally {
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
