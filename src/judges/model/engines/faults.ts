import { APICallError } from '@ai-sdk/provider';
import { Unverifiable } from '../../../errors.ts';
import type { Provider } from './providers.ts';

const MAX_DETAIL_CHARACTERS = 400;
const MAX_WAIT_MS = 60_000;

/** Only an answer that refuses the request has a status. Any other fault is one of the connection or the stream. */
function statusOf(error: unknown): number | undefined {
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  return status && status >= 300 ? status : undefined;
}

export function isPassing(error: unknown): boolean {
  const status = statusOf(error);
  return status === undefined || status >= 500 || [408, 409, 429].includes(status);
}

/** How long the provider asked us to wait. */
export function askedWaitMs(error: unknown): number {
  const header = (APICallError.isInstance(error) && error.responseHeaders?.['retry-after']) || '0';
  const waitMs = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return waitMs > 0 ? Math.min(waitMs, MAX_WAIT_MS) : 0;
}

/** Errors inside a stream are plain objects, in each provider's own shape. */
function detailOf(error: unknown): string {
  const { message, cause } = Object(error);
  if (typeof message !== 'string') return JSON.stringify(error) ?? 'no cause was given';
  const reason = cause?.message;
  return typeof reason === 'string' && !message.includes(reason) ? `${message} (${reason})` : message;
}

function remedyFor(status: number | undefined, { keyVariables: [keyVariable], urlVariable }: Provider): string {
  if (status === undefined) return `Run again. If it lasts, check the network and ${urlVariable}.`;
  if (status < 400) return `Redirects are not followed. Put the final URL in ${urlVariable}.`;
  if (status === 401 || status === 403) return `Check that ${keyVariable} is valid and may use this model.`;
  if (status === 404) return `Check the model's name and ${urlVariable}.`;
  if (status === 402 || status === 429) return "Check the account's credit and rate limits, then run again.";
  if (status === 408 || status >= 500) return 'Run again when the provider has recovered.';
  return `Check ${keyVariable} and that the model can call tools. If the prompt was too long, lower PAIR_VERIFY_CONTEXT_TOKENS.`;
}

/** The report is public, and an endpoint may quote the key that it refused. */
export function explain(
  error: unknown,
  attempts: number,
  { spec, provider, key }: { spec: string; provider: Provider; key: string },
): Unverifiable {
  const status = statusOf(error);
  const masked = key ? detailOf(error).replaceAll(key, '[key]') : detailOf(error);
  const detail = masked.slice(0, MAX_DETAIL_CHARACTERS).replace(/\s+/g, ' ').trim();
  const what = status ? `answered ${status}` : 'gave no usable reply';
  const tries = attempts > 1 ? ` after ${attempts} attempts` : '';
  return new Unverifiable('judge-failed', `${spec} ${what}${tries}: ${detail}`, remedyFor(status, provider));
}
