// Usage: node bench/solo.js CLONE BASE HEAD 'OWN COMMANDS' [ROUNDS]
// Times solo VERIFY against the repository's own commands, in turns. CLONE has HEAD checked out and installed.
// The own commands run outside the sandbox, so use a repository that you trust.
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';

const [clone, base, head, ownCommands, rounds = '3'] = process.argv.slice(2);
const cli = path.join(process.env.PAIR_VERIFY_DIST ?? path.join(import.meta.dirname, '../dist'), 'cli.js');

function seconds(program, args) {
  const started = performance.now();
  const { status, stdout } = spawnSync(program, args, {
    cwd: clone,
    env: { ...process.env, CI: 'true' },
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`${program} exited with ${status}:\n${stdout.subarray(-2000)}`);
  return (performance.now() - started) / 1000;
}

/** Each run gets a new commit of the same tree, so that nothing about the head comes from the cache. */
function solo() {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  const args = [...identity, 'commit-tree', `${head}^{tree}`, '-p', base, '-m', crypto.randomUUID()];
  const fresh = execFileSync('git', args, { cwd: clone, encoding: 'utf8' }).trim();
  return seconds(process.execPath, [cli, 'verify', '--mode', 'solo', '--base', base, '--head', fresh]);
}

const own = () => seconds('sh', ['-c', ownCommands]);
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

own();
solo();
const samples = Array.from({ length: Number(rounds) }, () => [own(), solo()]);
const [ownTime, soloTime] = [0, 1].map((side) => median(samples.map((sample) => sample[side])));
const allowed = 1.1 * ownTime + 1;
console.log(
  `own ${ownTime.toFixed(1)} s, solo ${soloTime.toFixed(1)} s, ratio ${(soloTime / ownTime).toFixed(2)}, allowed ${allowed.toFixed(1)} s`,
);
process.exitCode = soloTime <= allowed ? 0 : 1;
