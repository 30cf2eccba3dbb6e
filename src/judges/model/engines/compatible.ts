import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Client, Endpoint } from './client.ts';

export function connect({ model, url, key, fetch }: Endpoint): Client {
  const provider = createOpenAICompatible({ name: 'compatible', baseURL: url, apiKey: key, fetch, includeUsage: true });
  return {
    model: provider.chatModel(model),
    // Not every server honours `tool_choice`.
    prepare: (call) => (call.toolChoice?.type === 'none' ? { ...call, tools: undefined, toolChoice: undefined } : call),
  };
}
