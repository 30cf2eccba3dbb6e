// Usage: npm run bench:deliveries -- [embedded|postgres]
// Builds the App and bench/deliveries/, which is TypeScript so that it can use the tests' fake GitHub, and runs them.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';

const project = path.resolve(import.meta.dirname, '..');
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'pair-verify-bench-'));
const dist = path.join(root, 'dist');

/** Octokit leaves 1 s between writes and 3 s between comments, at which pace the replies would take 40 minutes. */
function removeWritePauses() {
  const pauses = /(id:"octokit-(?:write|notifications)",maxConcurrent:1,minTime:)\w+/g;
  const files = fs.readdirSync(dist).filter((name) => name.endsWith('.js'));
  const paced = files
    .map((name) => path.join(dist, name))
    .filter((file) => fs.readFileSync(file, 'utf8').match(pauses));
  if (paced.length === 0) throw new Error("Octokit's pauses were not found in the build.");
  for (const file of paced) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(pauses, '$1(0)'));
}

try {
  execFileSync(process.execPath, [path.join(project, 'scripts/bundle.js'), dist], { stdio: 'inherit' });
  removeWritePauses();
  fs.symlinkSync(path.join(project, 'node_modules'), path.join(root, 'node_modules'));
  fs.symlinkSync(path.join(project, 'test/support/fake-github/openapi.json'), path.join(root, 'openapi.json'));
  await build({
    entryPoints: ['main', 'sender'].map((name) => path.join(project, `bench/deliveries/${name}.ts`)),
    outdir: root,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  const { status } = spawnSync(process.execPath, [path.join(root, 'main.mjs'), ...process.argv.slice(2)], {
    env: { ...process.env, PAIR_VERIFY_TEST_ROOT: root, PAIR_VERIFY_DIST: dist },
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
} finally {
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
