import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Bundles the current source into a scratch folder, so that tests neither trust nor rewrite `dist/`. */
export default function setUp() {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'pair-verify-test-'));
  process.env.PAIR_VERIFY_TEST_ROOT = root;
  process.env.PAIR_VERIFY_DIST = path.join(root, 'dist');
  process.env.PAIR_VERIFY_CACHE = path.join(root, 'cache');
  execFileSync(process.execPath, ['scripts/bundle.js', process.env.PAIR_VERIFY_DIST], { stdio: 'inherit' });
}
