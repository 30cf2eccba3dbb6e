import { interleave } from '../interleave.ts';
import type { Probe } from '../probe.ts';
import { below, shuffled } from '../random.ts';
import type { Seed, Subject } from '../seeds/gather.ts';
import type { Corpus } from './corpus.ts';
import { type Candidate, Explorer, type Ground } from './explorer.ts';
import { completed, guessesFor } from './guesses.ts';
import type { Materials } from './materials.ts';
import { SWEEPS, type Sweep } from './sweeps.ts';
import { vary, withMethod } from './vary.ts';

export interface Search {
  /** Natural probes that reach changed lines, best first. */
  hot: Probe[];
  probes: number;
  ended: 'exhausted' | 'count' | 'time';
}

/** The search has dried up when so many probes, and twice as many as came before, bring nothing new. */
const PATIENCE = 2500;
/** Or when so many more variations were old than new. */
const MAX_IDLE = 1000;
const METHOD_ROUNDS = 12;

function* variations(explorer: Explorer, materials: Materials): Generator<Candidate> {
  const { random } = materials;
  const { corpus, readings, tried } = explorer;
  for (let idle = 0; idle < MAX_IDLE; idle++) {
    yield* readings.splice(0);
    const [parent, before] = [corpus.draw(random), tried.size];
    if (!parent || explorer.spent - explorer.lastNews > Math.max(PATIENCE, explorer.lastNews * 2)) return;
    let probe = vary(parent.probe, parent.methods, materials);
    for (let edits = below(random, 5) - 2; edits > 0; edits--) probe = vary(probe, parent.methods, materials);
    yield { probe, parent };
    if (tried.size > before) idle = Math.max(0, idle - 4);
  }
}

/** Each method of each kind of result a few times, and those that changed more often. */
function* methodCalls(corpus: Corpus, materials: Materials): Generator<Candidate> {
  const kinds = new Map<string, { probe: Probe; on: number; names: string[] }[]>();
  for (const { probe, methods } of [...corpus.best('seed'), ...corpus.best('far')]) {
    for (const [on, names] of methods.entries()) {
      if (names) kinds.set(`${names}`, [...(kinds.get(`${names}`) ?? []), { probe, on, names }].slice(0, 4));
    }
  }
  for (let round = 0; round < METHOD_ROUNDS; round++) {
    for (const { probe, on, names } of [...kinds.values()].flatMap((owners) => owners[round % owners.length] ?? [])) {
      const wanted = names.filter((name) => round < 2 || names.length < 6 || materials.changedNames.has(name));
      yield* wanted.map((name) => ({ probe: withMethod(probe, on, name, materials) }));
    }
  }
}

function* sweep(corpus: Corpus, { neighboursOf }: Sweep, allowance: number, m: Materials): Generator<Candidate> {
  const [seeds, changed] = [corpus.spread('seed', 60), corpus.spread('changed', 200)];
  // An input that passes just beside the change is often one token away from it.
  const first = [seeds, corpus.best('changed'), corpus.best('near')].map((best) => best.slice(0, 6));
  const parents = new Set([...interleave(first), ...seeds, ...changed]);
  const each = (allowance * 1.2) / Math.min(parents.size, 10);
  for (const parent of parents) {
    yield* shuffled(m.random, neighboursOf(parent.probe, m))
      .slice(0, each)
      .map((probe) => ({ probe, parent }));
  }
}

/** Tries the seeds, then the neighbours of those that reach changed lines, then variations of what got furthest. */
export async function search(ground: Ground, subjects: Subject[], seeds: Seed[], budget: number): Promise<Search> {
  const { materials, deadline } = ground;
  const explorer = new Explorer(ground);
  const { corpus } = explorer;
  const ids = new Set(subjects.map(({ id }) => id));
  const written = shuffled(
    materials.random,
    seeds.filter(({ probe }) => ids.has(probe.target)),
  )
    .sort((a, b) => Number(!a.age) - Number(!b.age))
    .flatMap(({ probe, age }) =>
      completed(probe, materials).map((whole) => ({
        probe: whole,
        isSeed: true,
        age: whole === probe ? age : undefined,
      })),
    );
  await explorer.attempt(written, budget * 0.2);
  const isSeed = corpus.best('seed').length === 0;
  await explorer.attempt(
    [...guessesFor(subjects, materials)].map((probe) => ({ probe, isSeed })),
    budget * 0.08,
  );
  await explorer.attempt(methodCalls(corpus, materials), budget * 0.05);
  await explorer.attempt(variations(explorer, materials), budget * 0.1);
  for (const kind of SWEEPS)
    await explorer.attempt(sweep(corpus, kind, budget * kind.share, materials), budget * kind.share);
  explorer.lastNews = Math.max(explorer.lastNews, explorer.spent - PATIENCE / 2);
  await explorer.attempt(variations(explorer, materials), budget - explorer.spent);
  const ended = performance.now() > deadline ? 'time' : explorer.spent >= budget ? 'count' : 'exhausted';
  const hot = new Set([...corpus.spread('seed', 60), ...corpus.best('changed')]);
  return { hot: [...hot].map(({ probe }) => probe), probes: explorer.tried.size, ended };
}
