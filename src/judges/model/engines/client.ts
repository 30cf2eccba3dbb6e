import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider';

/** Where a model is, and how to be let in. */
export interface Endpoint {
  model: string;
  url: string;
  key: string;
  fetch: typeof fetch;
}

/** One provider's protocol. */
export interface Client {
  model: LanguageModelV3;
  /** Adds what only this provider needs. `replyTokens` is the room that the context keeps free for the reply. */
  prepare?(call: LanguageModelV3CallOptions, replyTokens: number): LanguageModelV3CallOptions;
}
