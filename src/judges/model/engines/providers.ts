import { WrongCall } from '../../../errors.ts';
import type { Client, Endpoint } from './client.ts';
import { MissingKey, readKey, readUrl } from './settings.ts';

export interface Provider {
  /** The first that is set holds the key. */
  keyVariables: [string, ...string[]];
  urlVariable: string;
  /** Absent where the operator must name the endpoint, which may then need no key. */
  url?: string;
  /** The end of the URL that the provider's own tools leave out of `urlVariable`. */
  version?: string;
  load(): Promise<{ connect(endpoint: Endpoint): Client }>;
}

export const PROVIDERS = {
  anthropic: {
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
    version: '/v1',
    load: () => import('./anthropic.ts'),
  },
  openai: {
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    load: () => import('./openai.ts'),
  },
  google: {
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    url: 'https://generativelanguage.googleapis.com',
    version: '/v1beta',
    load: () => import('./google.ts'),
  },
  compatible: {
    keyVariables: ['PAIR_VERIFY_COMPATIBLE_KEY'],
    urlVariable: 'PAIR_VERIFY_COMPATIBLE_URL',
    load: () => import('./compatible.ts'),
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export function isProvider(name: string): name is ProviderName {
  return Object.hasOwn(PROVIDERS, name);
}

function keyOf({ keyVariables, url }: Provider, spec: string, env: NodeJS.ProcessEnv): string {
  for (const variable of keyVariables) {
    const key = readKey(env, variable, spec);
    if (key) return key;
  }
  const [variable] = keyVariables;
  if (url) throw new MissingKey(`${spec} needs a key in ${variable}.`);
  if (env[variable] === undefined) return '';
  // This is how a secret reaches a fork.
  throw new MissingKey(`${variable} is empty. Give ${spec} its key, or unset the variable if it needs none.`);
}

export function endpointOf(name: ProviderName, model: string, env: NodeJS.ProcessEnv): Endpoint {
  const provider: Provider = PROVIDERS[name];
  const { urlVariable, version = '' } = provider;
  const key = keyOf(provider, `${name}:${model}`, env);
  const url = readUrl(env, urlVariable) ?? provider.url;
  if (!url) throw new WrongCall(`${name}:${model} needs a URL in ${urlVariable}, such as http://localhost:11434/v1.`);
  return {
    model,
    key,
    url: url.endsWith(version) ? url : `${url}${version}`,
    // A redirect would take the key and the code to a place that the operator did not name.
    fetch: (target, init) => fetch(target, { ...init, redirect: 'manual' }),
  };
}
