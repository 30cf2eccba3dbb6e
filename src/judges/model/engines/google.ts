import { createGoogleGenerativeAI } from '@ai-sdk/google';
import type { Client, Endpoint } from './client.ts';

export function connect({ model, url, key, fetch }: Endpoint): Client {
  return { model: createGoogleGenerativeAI({ baseURL: url, apiKey: key, fetch }).languageModel(model) };
}
