import type { Question, Usage } from '../engine.ts';
import { lookUp } from './catalogue.ts';

export interface Tokens {
  /** All of the prompt, with what was read from the cache and written to it. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** A CLI gives its totals only at the end, too late for the run's spending cap, and not at all when it is cut short. */
export interface Meter {
  /** Charges one reply at the list price. */
  reply(model: string, tokens: Tokens): void;
  /** Charges whatever the CLI's own totals add to the replies. */
  total(tokens: Tokens, costUsd: number | null): void;
  close(): void;
}

export function openMeter(provider: 'anthropic' | 'openai', charge: Question['charge']): Meter {
  const charged = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0 };
  /** Replies of a model that our list lacks. They wait, since the CLI may yet name their price. */
  const unpriced: Usage[] = [];
  return {
    reply(model, { input, cacheRead, cacheWrite, output }) {
      const usage = lookUp(provider, { model, url: '' }).price({
        inputTokens: { total: input, cacheRead, cacheWrite, noCache: undefined },
        outputTokens: { total: output, text: undefined, reasoning: undefined },
      });
      if (usage.costUsd === null) return void unpriced.push(usage);
      charged.inputTokens += usage.inputTokens;
      charged.cachedTokens += usage.cachedTokens;
      charged.outputTokens += usage.outputTokens;
      charged.costUsd += usage.costUsd;
      charge(usage);
    },
    total({ input, cacheRead, output }, costUsd) {
      unpriced.length = 0;
      const rest = {
        inputTokens: Math.max(0, input - charged.inputTokens),
        cachedTokens: Math.max(0, cacheRead - charged.cachedTokens),
        outputTokens: Math.max(0, output - charged.outputTokens),
        costUsd: costUsd === null ? null : Math.max(0, costUsd - charged.costUsd),
      };
      if (Object.values(rest).some(Boolean)) charge(rest);
    },
    close() {
      for (const usage of unpriced) charge(usage);
    },
  };
}
