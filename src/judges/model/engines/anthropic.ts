import { createAnthropic } from '@ai-sdk/anthropic';
import type { LanguageModelV3CallOptions, LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { Client, Endpoint } from './client.ts';

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** A write to the cache costs extra, so past the instructions only what a later step can read again is marked. */
function markForCache({ prompt, toolChoice }: LanguageModelV3CallOptions): LanguageModelV3Prompt {
  const marked = toolChoice?.type === 'auto' ? [0, 1, prompt.length - 1] : [0];
  return prompt.map((message, index) => (marked.includes(index) ? { ...message, providerOptions: CACHED } : message));
}

export function connect({ model, url, key, fetch }: Endpoint): Client {
  return {
    model: createAnthropic({ baseURL: url, apiKey: key, fetch }).messages(model),
    prepare: (call, replyTokens) => ({ ...call, prompt: markForCache(call), maxOutputTokens: replyTokens }),
  };
}
