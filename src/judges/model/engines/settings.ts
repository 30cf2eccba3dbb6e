import { WrongCall } from '../../../errors.ts';

/** The provider's key is absent or empty, as on a fork. */
export class MissingKey extends WrongCall {}

/** Fits every current hosted model. */
export const USUAL_CONTEXT_TOKENS = 128_000;

export function readKey(env: NodeJS.ProcessEnv, variable: string, spec: string): string | undefined {
  const key = env[variable]?.trim();
  // A header that is refused would be quoted in the error, key and all.
  if (key && !/^[!-~]+$/.test(key)) {
    throw new WrongCall(`${variable} holds a space or a character that no key has. Set it again for ${spec}.`);
  }
  return key || undefined;
}

export function readUrl(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const text = env[variable]?.trim();
  if (!text) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new WrongCall(`${variable} must be an http or https URL with no login or query, as in https://host/v1.`);
  }
  return url.href.replace(/\/$/, '');
}

export function readCount(env: NodeJS.ProcessEnv, variable: string, least: number): number | undefined {
  const text = env[variable]?.trim();
  if (!text) return undefined;
  if (!/^\d{1,9}$/.test(text) || Number(text) < least) {
    throw new WrongCall(`${variable} must be a whole number of at least ${least}, not ${JSON.stringify(text)}.`);
  }
  return Number(text);
}

/** The operator's word on the size of the model's context, which outranks ours. */
export function readContextTokens(env: NodeJS.ProcessEnv): number | undefined {
  return readCount(env, 'PAIR_VERIFY_CONTEXT_TOKENS', 8000);
}
