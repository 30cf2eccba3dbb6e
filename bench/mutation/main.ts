import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { freeze } from '../../src/freeze/freeze.ts';
import { coverageOf } from '../../src/judges/prober/coverage.ts';
import { judgeMutants } from '../../src/judges/prober/mutation/mutation.ts';
import { changedScripts } from '../../src/judges/prober/targets.ts';
import { distDir } from '../../src/product.ts';
import { contextFor, withRun } from '../../src/run.ts';
import { compareVerdicts } from './compare.ts';
import { prepareStryker, runStryker } from './stryker.ts';

const [clone = '', commit = '', command = '', rounds = '3'] = process.argv.slice(2);
const [runner = ''] = command.split(' ');
/** Kept, so that another run need not install again. */
const work = path.join(os.tmpdir(), 'pair-verify-bench-mutation');
const repo = path.join(work, `${path.basename(clone)}-${commit}`);
const cacheDir = path.join(work, 'cache');
const git = (...args: string[]): string => execFileSync('git', ['-C', repo, ...args], { encoding: 'utf8' }).trim();

/** A tip for the base branch that holds the policy. As Stryker does, it starts the runner with no linter or build. */
function tipWith(mutate: boolean): string {
  const test = `node_modules/.bin/${command}`;
  const policy = { commands: { test, build: false, lint: false, typecheck: false }, prober: { mutate } };
  git('checkout', '--quiet', '--force', `${commit}~`);
  fs.mkdirSync(path.join(repo, '.github'), { recursive: true });
  fs.writeFileSync(path.join(repo, '.github/pair-verify.yml'), JSON.stringify(policy));
  git('add', '.github/pair-verify.yml');
  git(
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    'commit',
    '--quiet',
    '--no-verify',
    '-m',
    'Policy',
  );
  return git('rev-parse', 'HEAD');
}

async function timed<Result>(work: () => Result): Promise<[seconds: number, result: Awaited<Result>]> {
  const started = performance.now();
  const result = await work();
  return [(performance.now() - started) / 1000, result];
}

/** A new title each time, so that the report is not reused. The gates' results are, so they hide none of the pair's time. */
function gated(base: string): void {
  const flags = [
    '--repo',
    repo,
    '--cache-dir',
    cacheDir,
    '--base',
    base,
    '--head',
    commit,
    '--title',
    crypto.randomUUID(),
  ];
  const { stdout } = spawnSync(process.execPath, [
    path.join(distDir(), 'cli.js'),
    'verify',
    '--mode',
    'pair',
    ...flags,
  ]);
  if (!/PASS|NEEDS.WORK/i.test(`${stdout}`)) throw new Error(`${stdout}`);
}

/** The coverage run and mutation, with nothing beside them. */
function alone(base: string) {
  return withRun(repo, { operator: { cacheDir, sandbox: true, variables: {}, toolCaches: [] } }, async (run) => {
    const context = await contextFor(run, await freeze({ repo, base, head: commit }, await run.scratch.make()));
    const { frozen, workspace, runs } = context;
    if (workspace.commands.test) await runs.tests({ commit: frozen.head, command: workspace.commands.test });
    await workspace.built(frozen.head);
    const [covering, { bench }] = await timed(() => coverageOf(context));
    if (typeof bench === 'string') throw new Error(bench);
    const [mutating, judged] = await timed(() => judgeMutants(context, bench));
    return { covering, mutating, judged, scripts: changedScripts(frozen.files) };
  });
}

if (!fs.existsSync(repo)) execFileSync('git', ['clone', '--quiet', clone, repo]);
const [without, withMutation] = [tipWith(false), tipWith(true)];
git('checkout', '--quiet', commit);
const first = await alone(withMutation);
console.log(`warming up: coverage took ${first.covering.toFixed(1)} s, mutation ${first.mutating.toFixed(1)} s`);
prepareStryker(repo, runner, first.scripts);
gated(without);

const samples: Record<string, number>[] = [];
for (let round = 0; round < Number(rounds); round++) {
  const [stryker, theirs] = await timed(() => runStryker(repo));
  if (round === 0) console.log(compareVerdicts(first.judged, theirs).join('\n'));
  const [[off], [on]] = [await timed(() => gated(without)), await timed(() => gated(withMutation))];
  const { covering, mutating, judged } = await alone(withMutation);
  if (judged.some(({ fate }, n) => fate !== first.judged[n]?.fate))
    console.log('A verdict differs from the first run.');
  samples.push({
    stryker,
    'gated without': off,
    added: on - off,
    'mutation alone': mutating,
    'with coverage': covering + mutating,
  });
}
for (const name of Object.keys(samples[0] ?? {})) {
  const values = samples.map((sample) => Number(sample[name])).sort((a, b) => a - b);
  const all = values.map((value) => value.toFixed(1));
  console.log(`${name}: ${all[Math.floor(all.length / 2)]} s (${all.join(', ')})`);
}
