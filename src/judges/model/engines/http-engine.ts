import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import pRetry from 'p-retry';
import { Unverifiable } from '../../../errors.ts';
import type { Engine, Question } from '../engine.ts';
import { lookUp } from './catalogue.ts';
import { converse } from './conversation.ts';
import { askedWaitMs, explain, isPassing } from './faults.ts';
import { endpointOf, PROVIDERS, type ProviderName } from './providers.ts';
import { type Reply, requestReply } from './reply.ts';
import { readContextTokens } from './settings.ts';

export interface Patience {
  retries: number;
  /** It doubles with each retry, and is stretched at random by up to as much again. */
  firstWaitMs: number;
  /** A reasoning model can be silent for minutes. */
  stallMs: number;
}

const PATIENCE: Patience = { retries: 5, firstWaitMs: 2000, stallMs: 240_000 };
const MAX_REPLY_TOKENS = 32_000;

export async function openHttpEngine(
  name: ProviderName,
  model: string,
  env: NodeJS.ProcessEnv,
  { retries, firstWaitMs, stallMs }: Patience = PATIENCE,
): Promise<Engine> {
  const spec = `${name}:${model}`;
  const provider = PROVIDERS[name];
  const endpoint = endpointOf(name, model, env);
  const client = (await provider.load()).connect(endpoint);
  const listing = lookUp(name, endpoint);
  const contextTokens = readContextTokens(env) ?? listing.contextTokens;
  const replyTokens = Math.min(MAX_REPLY_TOKENS, Math.floor(contextTokens / 4));

  /** One step. Only this step is repeated after a passing fault. */
  async function send(call: LanguageModelV3CallOptions, { signal, charge }: Question): Promise<Reply> {
    let attempts = 0;
    const attempt = async (): Promise<Reply> => {
      attempts++;
      const request = client.prepare?.(call, replyTokens) ?? call;
      const reply = await requestReply(client.model, request, stallMs, signal);
      charge(listing.price(reply.usage));
      if (reply.finishReason.unified === 'error') throw new Error(`the reply ended with ${reply.finishReason.raw}`);
      return reply;
    };
    // The retry library passes over errors of some classes, so each travels as the cause of a plain one.
    const wrapped = (): Promise<Reply> => attempt().catch((cause) => Promise.reject(new Error(spec, { cause })));
    const reply = await pRetry(wrapped, {
      retries,
      signal,
      minTimeout: firstWaitMs,
      randomize: true,
      async shouldRetry({ error: { cause } }) {
        if (!isPassing(cause)) return false;
        return sleep(askedWaitMs(cause), true, { signal });
      },
    }).catch((error: Error) => {
      signal.throwIfAborted();
      throw explain(error.cause, attempts, { spec, provider, key: endpoint.key });
    });
    if (reply.finishReason.unified !== 'content-filter') return reply;
    throw new Unverifiable('judge-failed', `${spec} refused to answer.`, 'Run again, or choose another model.');
  }

  return {
    name: spec,
    model: listing.model,
    contextTokens,
    ask: (question) => converse(question, contextTokens - replyTokens, (call) => send(call, question)),
  };
}
