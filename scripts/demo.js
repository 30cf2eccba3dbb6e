// Verifies a small pull request whose tests are green, then replays the witness that blocks it.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const cli = path.join(process.env.PAIR_VERIFY_DIST ?? path.join(root, 'dist'), 'cli.js');

function pairVerify(...args) {
  console.log(`\n$ pair-verify ${args.join(' ')}`);
  return spawnSync(process.execPath, [cli, ...args], { stdio: 'inherit' }).status;
}

function makePullRequest(repo) {
  const settings = ['user.name=Demo', 'user.email=demo@example.com', 'commit.gpgsign=false'].flatMap((s) => ['-c', s]);
  const git = (...args) => execFileSync('git', [...settings, '-C', repo, ...args]);
  fs.cpSync(path.join(root, 'fixtures/shop'), repo, { recursive: true });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '-m', 'Add the shop');
  git('checkout', '--quiet', '-b', 'tiers');
  git('apply', path.join(root, 'fixtures/shop.patch'));
  git('commit', '--quiet', '--all', '-m', 'refactor: keep the discounts in a table');
}

if (pairVerify('setup') !== 0) process.exit(2);
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'pair-verify-demo-'));
const [repo, reportFile] = [path.join(dir, 'shop'), path.join(dir, 'report.json')];
makePullRequest(repo);
pairVerify('verify', '--repo', repo, '--json', reportFile);

const { lift, findings } = JSON.parse(fs.readFileSync(reportFile, 'utf8'));
const replay = (ref) => pairVerify('replay', reportFile, findings[0].id, '--repo', repo, '--ref', ref);
const shown = lift.lifted && replay('main') === 0 && replay('tiers') === 1;
console.log(
  shown
    ? '\nSolo passed this change. The pair blocked it with a witness that holds on main.'
    : '\nThe demo did not end as it should.',
);
console.log(`The repository and its report are in ${dir}`);
process.exitCode = shown ? 0 : 1;
