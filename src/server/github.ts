import type { Probot } from 'probot';
import { type Client, openClient, type RepositoryName } from '../github/client.ts';
import type { Place } from './runs.ts';
import { githubUrls, type Settings, serves } from './settings.ts';

export interface GitHub {
  /** Good for this one repository, and for at least twenty minutes. */
  token(place: Place): Promise<string>;
  /** Open one for each step of a job, so that a long job never holds an expired token. */
  client(place: Place, request?: Record<string, unknown>): Promise<Client>;
  installations(): Promise<number[]>;
  repositories(installation: number): Promise<(RepositoryName & { id: number })[]>;
}

type Scope = { repository_ids: number[] } | { permissions: { metadata: 'read' } };

const LEAST_LIFE_MS = 20 * 60_000;

export function openGitHub(probot: Probot, settings: Settings): GitHub {
  const tokens = new Map<string, { token: Promise<string>; expiresMs: number }>();

  /** Not through Octokit's `auth()`: Probot sends that request to github.com even where the base URL is another. */
  async function mint(installation: number, scope: Scope): Promise<{ token: string; expires_at: string }> {
    const app = await probot.auth();
    return (await app.rest.apps.createInstallationAccessToken({ installation_id: installation, ...scope })).data;
  }

  /** Callers at the same moment share one request. */
  function tokenFor(installation: number, scope: Scope): Promise<string> {
    for (const [key, { expiresMs }] of tokens) if (expiresMs - Date.now() < LEAST_LIFE_MS) tokens.delete(key);
    const key = JSON.stringify([installation, scope]);
    const known = tokens.get(key);
    if (known) return known.token;
    const token: Promise<string> = mint(installation, scope).then(
      (minted) => {
        tokens.set(key, { token, expiresMs: Date.parse(minted.expires_at) });
        return minted.token;
      },
      (error: unknown) => {
        tokens.delete(key);
        throw error;
      },
    );
    tokens.set(key, { token, expiresMs: Number.POSITIVE_INFINITY });
    return token;
  }

  function clientWith(installation: number, token: string, request?: Record<string, unknown>): Client {
    return openClient({
      token,
      baseUrl: githubUrls(settings).api,
      request,
      pace: String(installation),
      say: (line) => probot.log.warn(line),
    });
  }

  const token = (place: Place): Promise<string> => tokenFor(place.installation, { repository_ids: [place.repository] });
  return {
    token,
    client: async (place, request) => clientWith(place.installation, await token(place), request),
    async installations() {
      const app = await probot.auth();
      const all = await app.paginate(app.rest.apps.listInstallations, { per_page: 100 });
      const served = all.filter(({ account, suspended_at }) => !suspended_at && serves(settings, account?.login ?? ''));
      return served.map(({ id }) => id);
    },
    async repositories(installation) {
      const client = clientWith(installation, await tokenFor(installation, { permissions: { metadata: 'read' } }));
      const all = await client.paginate(client.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
      return all
        .filter(({ archived }) => !archived)
        .map(({ id, owner, name }) => ({ id, owner: owner.login, repo: name }));
    },
  };
}

/** A `fetch` that asks for each address once. It is for one step that only reads. */
export function readingOnce(): typeof fetch {
  const answers = new Map<string, Response>();
  return async (url, options) => {
    if (options?.method !== 'GET') return fetch(url, options);
    const response = answers.get(`${url}`) ?? (await fetch(url, options));
    if (response.ok) answers.set(`${url}`, response);
    return response.clone();
  };
}
