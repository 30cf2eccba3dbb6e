import * as z from 'zod';
import { type Client, type RepositoryName, statusOf } from '../github/client.ts';
import type { Target } from '../github/pull-request.ts';
import { isPolicyPath } from '../policy/load.ts';
import { parsePolicy } from '../policy/parse.ts';

const reviewEvent = z.object({
  review: z.object({ state: z.string() }),
  pull_request: z.object({
    number: z.number(),
    state: z.string().optional(),
    head: z.object({ sha: z.string() }),
    base: z.object({ ref: z.string() }),
  }),
});

async function requiresApproval(client: Client, repository: RepositoryName, ref: string): Promise<boolean> {
  const read = async (path: string): Promise<Awaited<ReturnType<Client['rest']['repos']['getContent']>>['data']> =>
    (await client.rest.repos.getContent({ ...repository, path, ref })).data;
  const folder = await read('.github').catch((error: unknown) => {
    if (statusOf(error) !== 404) throw error;
  });
  const entry = Array.isArray(folder) ? folder.find(({ path }) => isPolicyPath(path)) : undefined;
  const file = entry && (await read(entry.path));
  if (!file || !('content' in file)) return false;
  return parsePolicy(Buffer.from(file.content, 'base64').toString()).policy?.requireApproval ?? false;
}

/** The pull request whose result this review could change. Only a policy that requires approval lets it. */
export async function affectedByReview(
  client: Client,
  repository: RepositoryName,
  payload: unknown,
): Promise<Target | undefined> {
  const { review, pull_request: pull } = reviewEvent.parse(payload);
  if (review.state.toLowerCase() === 'commented' || pull.state === 'closed') return undefined;
  if (!(await requiresApproval(client, repository, pull.base.ref))) return undefined;
  return { ...repository, number: pull.number, head: pull.head.sha };
}
