import fs from 'node:fs/promises';
import path from 'node:path';
import { WrongCall } from '../errors.ts';
import { askGit } from '../freeze/git.ts';
import type { Engine, Models } from '../judges/model/engine.ts';

/** As the operator typed them. Empty counts as not given, which is what an unset variable expands to. */
export interface ModelChoice {
  primary?: string;
  pair?: string;
  maxCost?: string;
  /** A checkout of the repository that is judged, if there is one. */
  repo?: string;
}

const SEATS = ['primary', 'pair'] as const;
const DOLLARS = /^\$?(\d{1,6}(?:\.\d+)?|\.\d+)$/;
const KEY_VARIABLE = /^(ANTHROPIC|CLAUDE|CODEX|GEMINI|GOOGLE|OPENAI|PAIR_VERIFY)_\w*(KEY|TOKEN)$/;
/** A local endpoint takes any word for a key, and masking that word would garble a log. */
const SHORTEST_KEY = 8;

function readMaxCost(given: string | undefined): number | undefined {
  if (!given?.trim()) return undefined;
  const dollars = Number(DOLLARS.exec(given.trim())?.[1]);
  if (dollars > 0) return dollars;
  throw new WrongCall(`max-cost is ${JSON.stringify(given)}. Expected US dollars above zero, such as 2.50.`);
}

/** The providers' keys in an environment, for hiding in a log. */
export function modelKeys(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env)
    .filter(([name]) => KEY_VARIABLE.test(name))
    .map(([, value = '']) => value.trim())
    .filter((key) => key.length >= SHORTEST_KEY);
}

/** Rule 7: an engine runs unconfined with the operator's keys, so a change must not be able to supply it. */
async function refuseInside(repo: string | undefined, { name, model }: Engine): Promise<void> {
  const root = repo && model.startsWith('command:') && (await askGit(repo, ['rev-parse', '--show-toplevel']));
  if (!root) return;
  const file = model.slice('command:'.length);
  const places = [path.join(await fs.realpath(path.dirname(file)), path.basename(file)), await fs.realpath(file), file];
  if (!places.some((place) => place.startsWith(`${root}/`))) return;
  throw new WrongCall(
    `${name} lies inside the repository that is judged, where a change could replace it. Move it outside ${root}.`,
  );
}

/**
 * Fills the seats that the operator named. A missing key is a `WrongCall`, unless `keylessBecause` says why this run
 * gets none; the seat then stays empty.
 */
export async function openModels(
  choice: ModelChoice,
  env: NodeJS.ProcessEnv,
  keylessBecause?: string,
): Promise<Models> {
  const absent: string[] = [];
  const models: Models = { maxCostUsd: readMaxCost(choice.maxCost), absent };
  for (const seat of SEATS) {
    const spec = choice[seat]?.trim();
    if (!spec) continue;
    const { MissingKey, openEngine } = await import('../judges/model/engines/open-engine.ts');
    try {
      const engine = await openEngine(spec, env);
      await refuseInside(choice.repo, engine);
      models[seat] = engine;
    } catch (error) {
      if (!(error instanceof MissingKey && keylessBecause)) throw error;
      absent.push(`The ${seat} model, ${spec}, was not asked: ${keylessBecause}.`);
    }
  }
  return models;
}
