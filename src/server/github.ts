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

interface Grant {
  token: string;
  expiresAt: string;
}

const LEAST_LIFE_MS = 20 * 60_000;

export function openGitHub(probot: Probot, settings: Settings): GitHub {
  async function token({ installation, repository }: Place): Promise<string> {
    const app = await probot.auth();
    const scope = { type: 'installation', installationId: installation, repositoryIds: [repository] };
    const cached = (await app.auth(scope)) as Grant;
    if (Date.parse(cached.expiresAt) - Date.now() > LEAST_LIFE_MS) return cached.token;
    return ((await app.auth({ ...scope, refresh: true })) as Grant).token;
  }

  return {
    token,
    async client(place, request) {
      const say = (line: string): void => probot.log.warn(place, line);
      return openClient({ token: await token(place), baseUrl: githubUrls(settings).api, request, say });
    },
    async installations() {
      const app = await probot.auth();
      const all = await app.paginate(app.rest.apps.listInstallations, { per_page: 100 });
      const served = all.filter(({ account, suspended_at }) => !suspended_at && serves(settings, account?.login ?? ''));
      return served.map(({ id }) => id);
    },
    async repositories(installation) {
      const app = await probot.auth();
      const scope = { type: 'installation', installationId: installation, permissions: { metadata: 'read' } };
      const { token: lister } = (await app.auth(scope)) as Grant;
      const say = (line: string): void => probot.log.warn({ installation }, line);
      const client = openClient({ token: lister, baseUrl: githubUrls(settings).api, say });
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
