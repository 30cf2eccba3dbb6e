import fs from 'node:fs/promises';
import path from 'node:path';
import { context } from '@actions/github';
import type { Subject } from '../github/subject.ts';
import { operatorNpmrc, registriesOf } from '../workspace/install/registries.ts';
import type { Operator } from '../workspace/operator.ts';
import { removeTree } from '../workspace/scratch.ts';
import { type Job, runnerTemp } from './job.ts';
import { say, tryTo } from './log.ts';

/** Folders of our cache that travel as one entry of GitHub's. */
export interface Shelf {
  name: string;
  kinds: string[];
}

const INSTALLS: Shelf = { name: 'installs', kinds: ['installs', 'managers'] };
const BASE_RESULTS: Shelf = { name: 'results', kinds: ['runs'] };

/** A pull request's own answers, so that a re-run asks no model twice. GitHub shows them to no other. */
function ownShelves(subject: Subject): Shelf[] {
  return subject.kind === 'pull' ? [{ name: `pull-${subject.number}`, kinds: ['reports', 'reviews'] }] : [];
}

/** Any pull request can read what the default branch saves, so nothing is shared that a secret could have reached. */
async function sharedShelves({ variables }: Operator): Promise<Shelf[]> {
  const hasVariables = Object.keys(variables).length > 0;
  const { secret } = registriesOf(await operatorNpmrc(process.env, process.execPath), {}, {}, variables);
  const mayHoldPrivatePackages = hasVariables || Object.keys(secret).length > 0;
  const isPublic = context.payload.repository?.private !== true;
  if (mayHoldPrivatePackages && isPublic)
    say('The install is not cached: it had credentials, and forks could read it.');
  if (hasVariables) say('The results are not cached: their output could hold a variable of "allow-env".');
  return [...(mayHoldPrivatePackages && isPublic ? [] : [INSTALLS]), ...(hasVariables ? [] : [BASE_RESULTS])];
}

/** An install is touched when it is used. The rest would make each copy larger than the last. */
async function dropUnused(installs: string[], sinceMs: number): Promise<void> {
  for (const install of installs) if ((await fs.lstat(install)).mtimeMs < sinceMs) await removeTree(install);
}

/** Runs `work` over GitHub's cache. Only a push to the default branch saves what other runs restore. */
export async function withCache<Result>(
  job: Job,
  subject: Subject,
  work: (operator: Operator) => Promise<Result>,
): Promise<Result> {
  if (!job.cache || !(process.env.ACTIONS_RESULTS_URL || process.env.ACTIONS_CACHE_URL)) return work(job.operator);
  const { entriesOf, restore, save } = await import('./shelves.ts');
  // A runner's lasting cache folder may hold the work of pull requests. The path is part of GitHub's key.
  const cacheDir = path.join(runnerTemp(), 'pair-verify-cache');
  await removeTree(cacheDir);
  const shelves = [INSTALLS, BASE_RESULTS, ...ownShelves(subject)];
  await Promise.all(shelves.map((shelf) => restore(cacheDir, shelf)));
  const restored = new Set((await Promise.all(shelves.map((shelf) => entriesOf(cacheDir, shelf)))).flat());
  const startedMs = Date.now();

  const result = await work({ ...job.operator, cacheDir });

  await tryTo('save the cache', async () => {
    if (subject.kind === 'push') await dropUnused(await entriesOf(cacheDir, INSTALLS), startedMs);
    for (const shelf of subject.kind === 'push' ? await sharedShelves(job.operator) : ownShelves(subject)) {
      const entries = await entriesOf(cacheDir, shelf);
      if (entries.some((entry) => !restored.has(entry))) await save(cacheDir, shelf);
    }
  });
  return result;
}
