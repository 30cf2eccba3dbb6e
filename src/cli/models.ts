import { WrongCall } from '../errors.ts';
import type { Models } from '../judges/model/engine.ts';

/** As the operator typed them. Empty counts as not given, which is what an unset variable expands to. */
export interface ModelChoice {
  primary?: string;
  pair?: string;
  maxCost?: string;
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
      models[seat] = await openEngine(spec, env);
    } catch (error) {
      if (!(error instanceof MissingKey && keylessBecause)) throw error;
      absent.push(`The ${seat} model, ${spec}, was not asked: ${keylessBecause}.`);
    }
  }
  return models;
}
