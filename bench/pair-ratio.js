// Usage: node bench/pair-ratio.js [SECONDS]
// The wall ratio that `compare` measures with two mock judges that each take SECONDS to answer.
// The mocks are scripted: this measures how the work overlaps, and says nothing about review quality.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const latency = Number(process.argv[2] ?? 20);
const root = path.resolve(import.meta.dirname, '..');
const cli = path.join(process.env.PAIR_VERIFY_DIST ?? path.join(root, 'dist'), 'cli.js');
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'pair-verify-bench-'));
const repo = path.join(dir, 'shop');
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-C', repo, ...args]);

const FINDING = {
  kind: 'regression',
  severity: 'high',
  path: 'src/prices.js',
  side: 'head',
  line: 8,
  quote: 'quantity > from',
  message: 'An order of exactly ten loses its discount.',
  clause: null,
  input: 'unitPrice(200, 10)',
  witness: {
    files: [
      {
        path: 'w.js',
        content:
          "import a from 'assert'; import { unitPrice } from './src/prices.js'; a.equal(unitPrice(200, 10), 180);",
      },
    ],
    command: 'node w.js',
  },
};

/** One answer that fits every schema. */
function mockJudge(name, findings) {
  const answer = JSON.stringify({
    clauses: [],
    findings,
    rulings: [{ reason: 'Scripted.', legitimate: true, unintended: true }],
  });
  const file = path.join(dir, name);
  fs.writeFileSync(file, `#!/bin/sh\ncat >/dev/null\nsleep ${latency}\ncat <<'END'\n${answer}\nEND\n`, { mode: 0o755 });
  return `command:${file}`;
}

function compare(label, findings) {
  git('commit', '--quiet', '--all', '-m', 'Keep the discounts in a table');
  const report = path.join(dir, 'report.json');
  const seats = ['--primary', mockJudge('primary', []), '--pair', mockJudge('pair', findings)];
  spawnSync(process.execPath, [cli, 'verify', '--repo', repo, '--mode', 'compare', ...seats, '--json', report]);
  const { verdict, solo, pair, wallRatio } = JSON.parse(fs.readFileSync(report, 'utf8'));
  console.log(
    `${label}: ${verdict}, solo ${solo.wallMs} ms, pair ${pair.wallMs} ms, ratio ${wallRatio} (${pair.reasons.join('; ')})`,
  );
}

function edit(from, to) {
  const file = path.join(repo, 'src/prices.js');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
}

fs.cpSync(path.join(root, 'fixtures/shop'), repo, { recursive: true });
fs.mkdirSync(path.join(repo, '.github'));
fs.writeFileSync(path.join(repo, '.github/pair-verify.yml'), 'pair: { sensitive: src/prices.js }\n');
git('init', '--quiet', '--initial-branch=main');
git('add', '--all');
git('commit', '--quiet', '-m', 'Add the shop');
git('checkout', '--quiet', '-b', 'change');
git('apply', path.join(root, 'fixtures/shop.patch'));
edit('quantity > from', 'quantity >= from');
compare('clean change', []);
edit('quantity >= from', 'quantity > from');
compare('cross-examined finding', [FINDING]);
fs.rmSync(dir, { recursive: true });
