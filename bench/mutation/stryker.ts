import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { ChangedFile } from '../../src/freeze/diff.ts';

export interface StrykerMutant {
  file: string;
  mutatorName: string;
  replacement: string;
  status: string;
  location: Record<'start' | 'end', { line: number; column: number }>;
}

/** The last release that runs on Node 20. */
const VERSION = '9.5.1';

/** Installs the packages of the checkout in `dir`, and Stryker, which is set to mutate the changed lines. */
export function prepareStryker(dir: string, runner: string, scripts: ChangedFile[]): void {
  const packages = ['core', `${runner}-runner`].map((name) => `@stryker-mutator/${name}@${VERSION}`).join(' ');
  const lock = path.join(dir, 'pnpm-lock.yaml');
  // npm does not read pnpm's lock file, so it is told the runner's version.
  const pinned = fs.existsSync(lock) ? fs.readFileSync(lock, 'utf8').match(`\\n  (${runner}@[\\d.]+)`)?.[1] : '';
  const install = `npm install --no-save --ignore-scripts --legacy-peer-deps ${packages} ${pinned}`;
  if (!fs.existsSync(path.join(dir, 'node_modules/.bin/stryker'))) execSync(install, { cwd: dir, encoding: 'utf8' });
  const mutate = scripts.flatMap(({ path: file, hunks }) =>
    hunks.flatMap(({ headStart, added }) =>
      added.length > 0 ? [`${file}:${headStart}-${headStart + added.length - 1}`] : [],
    ),
  );
  const settings = {
    testRunner: runner,
    plugins: [`@stryker-mutator/${runner}-runner`],
    coverageAnalysis: 'perTest',
    concurrency: availableParallelism(),
    // Its copy of a project leaves out symlinks, which some tests need.
    inPlace: true,
    reporters: ['json'],
    // We leave regular expressions alone, so Stryker is not charged for them.
    mutator: { excludedMutations: ['Regex'] },
    mutate,
  };
  fs.writeFileSync(path.join(dir, 'stryker.config.json'), JSON.stringify(settings));
}

export function runStryker(dir: string): StrykerMutant[] {
  execSync('node_modules/.bin/stryker run', { cwd: dir, env: { ...process.env, CI: 'true' }, encoding: 'utf8' });
  const { files } = JSON.parse(fs.readFileSync(path.join(dir, 'reports/mutation/mutation.json'), 'utf8'));
  const entries = Object.entries<{ mutants: StrykerMutant[] }>(files);
  const all = entries.flatMap(([file, { mutants }]) => mutants.map((mutant) => ({ ...mutant, file })));
  return all.filter(({ status }) => status !== 'Ignored');
}
