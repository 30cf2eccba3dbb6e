import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';

/** The part of an Octokit that this folder uses. */
export type Client = Pick<Octokit, 'rest' | 'paginate' | 'graphql'>;

export interface RepositoryName {
  owner: string;
  repo: string;
}

export interface ClientOptions {
  token: string;
  /** `https://api.github.com`, or `https://HOST/api/v3` for GitHub Enterprise Server. */
  baseUrl: string;
  /** Octokit's request options, such as a proxy's `fetch` or a `signal`. */
  request?: Record<string, unknown>;
  /** Clients of one process with the same value share a pace of writes. */
  pace?: string;
  say(line: string): void;
}

/** A limit that resets later than this is reported as a failure, and not sat out. */
const LONGEST_WAIT_SECONDS = 120;
const WAITS = 2;

export function openClient({ token, baseUrl, request, pace = 'all', say }: ClientOptions): Client {
  function shouldWait(seconds: number, _request: unknown, _octokit: unknown, waited: number): boolean {
    const worthIt = seconds <= LONGEST_WAIT_SECONDS && waited < WAITS;
    if (worthIt) say(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
    return worthIt;
  }
  const silent = (): void => {};
  return new (Octokit.plugin(retry, throttling))({
    auth: token,
    baseUrl,
    request,
    userAgent: 'pair-verify',
    // Callers report what failed. A 429 is left to the throttling plugin, which knows how long to wait.
    log: { debug: silent, info: silent, warn: say, error: silent },
    retry: { doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: { id: pace, onRateLimit: shouldWait, onSecondaryRateLimit: shouldWait },
  });
}

/** The HTTP status of a failed request. Octokit gives 500 for a lost connection. */
export function statusOf(error: unknown): number | undefined {
  return (error as { status?: number } | undefined)?.status;
}

/** Who this client acts as. REST's /user refuses the tokens of workflows and apps. */
export async function loginOf(client: Client): Promise<string> {
  return (await client.graphql<{ viewer: { login: string } }>('query { viewer { login } }')).viewer.login;
}
