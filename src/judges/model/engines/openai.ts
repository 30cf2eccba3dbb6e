import { createOpenAI } from '@ai-sdk/openai';
import type { Client, Endpoint } from './client.ts';

export function connect({ model, url, key, fetch }: Endpoint): Client {
  return {
    model: createOpenAI({ baseURL: url, apiKey: key, fetch }).responses(model),
    prepare: (call) => ({
      ...call,
      // Strict tools may have no optional fields.
      tools: call.tools?.map((tool) => ({ ...tool, strict: false })),
      // Otherwise OpenAI keeps the conversation, with the code in it, for later retrieval.
      providerOptions: { openai: { store: false } },
    }),
  };
}
