import type { RepositoryName } from '../github/client.ts';
import { store } from './deliveries.ts';
import { isCovered, laneOf, type Place } from './runs.ts';
import type { Services } from './services.ts';

const DAY_MS = 86_400_000;

async function reconcileRepository(services: Services, place: Place, { owner, repo }: RepositoryName): Promise<void> {
  const { github, sql, settings } = services;
  const client = await github.client(place);
  const since = Date.now() - settings.RETENTION_DAYS * DAY_MS;
  const query = { owner, repo, state: 'open', sort: 'updated', direction: 'desc', per_page: 100 } as const;
  for await (const { data: pulls } of client.paginate.iterator(client.rest.pulls.list, query)) {
    for (const { number, head, updated_at } of pulls) {
      // Its run is forgotten, so each round would spend a request on it.
      if (Date.parse(updated_at) < since) return;
      const subject = { kind: 'pull', owner, repo, number, head: head.sha } as const;
      const lane = laneOf(place, subject);
      if (await isCovered(sql, lane, head.sha)) continue;
      const waiting = await sql(
        `SELECT 1 FROM pgboss.job WHERE name = 'deliveries' AND singleton_key = $1 AND state < 'completed' LIMIT 1`,
        [lane],
      );
      if (waiting.length === 0) await store(services, crypto.randomUUID(), { place, subject, ifUnchecked: true });
    }
  }
}

/** GitHub never repeats a delivery that we missed, so this looks for open pull requests that got no run. */
export async function reconcile(services: Services, signal: AbortSignal): Promise<void> {
  const { github, log, metrics } = services;
  function skip(err: unknown): never[] {
    log.warn({ err }, 'Could not look for unchecked pull requests');
    metrics.errors.inc({ during: 'reconcile' });
    return [];
  }
  for (const installation of await github.installations()) {
    for (const { id, ...name } of await github.repositories(installation).catch(skip)) {
      signal.throwIfAborted();
      await reconcileRepository(services, { installation, repository: id }, name).catch(skip);
    }
  }
}
