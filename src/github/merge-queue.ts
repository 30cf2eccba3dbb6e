import { WrongCall } from '../errors.ts';
import type { Client } from './client.ts';
import type { AuthoredTarget } from './pull-request.ts';
import type { Subject } from './subject.ts';

export interface QueuedPull extends AuthoredTarget {
  title: string;
  description: string;
}

interface Entry {
  position: number;
  /** Null until GitHub has built the entry's group. */
  headCommit: { oid: string } | null;
  pullRequest: { number: number; title: string; body: string; headRefOid: string; author: { login: string } | null };
}

interface Answer {
  repository: { ref: { target: { oid: string } } | null; mergeQueue: { entries: { nodes: Entry[] } } | null };
}

/** One request, so that the tip and the queue are of one moment. GitHub builds at most 100 groups at once. */
const QUEUE = `query MergeQueue($owner: String!, $repo: String!, $branch: String!, $ref: String!) {
  repository(owner: $owner, name: $repo) {
    ref(qualifiedName: $ref) { target { oid } }
    mergeQueue(branch: $branch) {
      entries(first: 100) {
        nodes { position headCommit { oid } pullRequest { number title body headRefOid author { login } } }
      }
    }
  }
}`;

/** The base branch's tip, and the pull requests between it and the group's head. The group's own comes last. */
export async function readMergeGroup(
  client: Client,
  { owner, repo, head, baseBranch }: Extract<Subject, { kind: 'group' }>,
): Promise<{ tip: string; pulls: QueuedPull[] }> {
  const variables = { owner, repo, branch: baseBranch, ref: `refs/heads/${baseBranch}` };
  const { repository } = await client.graphql<Answer>(QUEUE, variables);
  const tip = repository.ref?.target.oid;
  const built = (repository.mergeQueue?.entries.nodes ?? []).filter(({ headCommit }) => headCommit);
  const entries = built.toSorted((a, b) => a.position - b.position);
  const countTo = (commit?: string): number => entries.findIndex(({ headCommit }) => headCommit?.oid === commit) + 1;
  // An entry that has just been merged can still be listed.
  const members = entries.slice(countTo(tip), countTo(head));
  if (!tip || members.length === 0) {
    throw new WrongCall('This merge group has left the queue: it was merged, rebuilt or removed.');
  }
  const pulls = members.map(({ pullRequest: { number, title, body, headRefOid, author } }) => ({
    owner,
    repo,
    number,
    head: headRefOid,
    author: author?.login,
    title,
    description: body,
  }));
  return { tip, pulls };
}
