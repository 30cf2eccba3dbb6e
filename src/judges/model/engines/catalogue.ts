import type { LanguageModelV3Usage } from '@ai-sdk/provider';
import { calcPrice, findProvider, type PriceCalculation, type Usage as Tokens } from '@pydantic/genai-prices';
import type { Usage } from '../engine.ts';
import type { Endpoint } from './client.ts';
import type { ProviderName } from './providers.ts';
import { USUAL_CONTEXT_TOKENS } from './settings.ts';

/** An unknown endpoint is often a local model with a small context. */
const SMALL_CONTEXT_TOKENS = 32_000;

/** OpenAI's windows from this size up include a share that only the reply may use. */
const OPENAI_SPLIT = { from: 400_000, reply: 128_000 };

/** What the bundled price list knows of one model. */
export interface Listing {
  model: string;
  contextTokens: number;
  price(usage: LanguageModelV3Usage): Usage;
}

export function lookUp(provider: ProviderName, { model, url }: Pick<Endpoint, 'model' | 'url'>): Listing {
  // The name alone says nothing of a price: the same model is free on the operator's own machine.
  const providerId = provider === 'compatible' ? findProvider({ providerApiUrl: url })?.id : provider;
  const quote = (tokens: Tokens): PriceCalculation | null => {
    try {
      return providerId ? calcPrice(tokens, model, { providerId }) : null;
    } catch {
      // The endpoint's counts contradict each other.
      return null;
    }
  };
  const listed = quote({})?.model;
  const window = listed?.context_window ?? (providerId ? USUAL_CONTEXT_TOKENS : SMALL_CONTEXT_TOKENS);
  return {
    model: listed?.id ?? model,
    contextTokens: providerId === 'openai' && window >= OPENAI_SPLIT.from ? window - OPENAI_SPLIT.reply : window,
    price({ inputTokens: input, outputTokens: output }) {
      const [inputTokens, cachedTokens, outputTokens] = [input.total ?? 0, input.cacheRead ?? 0, output.total ?? 0];
      const tokens = {
        input_tokens: inputTokens,
        cache_read_tokens: cachedTokens,
        cache_write_tokens: input.cacheWrite ?? 0,
        output_tokens: outputTokens,
      };
      // No prompt is empty, so the endpoint did not count.
      const costUsd = inputTokens > 0 ? (quote(tokens)?.total_price ?? null) : null;
      return { inputTokens, cachedTokens, outputTokens, costUsd };
    },
  };
}
