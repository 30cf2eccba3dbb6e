import { WrongCall } from '../errors.ts';
import type { Remote } from '../freeze/commits.ts';
import type { Change } from '../freeze/freeze.ts';
import type { Client, RepositoryName } from './client.ts';

/** One commit of one pull request. */
export interface Target extends RepositoryName {
  number: number;
  head: string;
}

export interface AuthoredTarget extends Target {
  /** Absent if the account was deleted. */
  author?: string;
}

interface PullRequest {
  author?: string;
  change: Omit<Change, 'repo' | 'remote'>;
  draft: boolean;
  /** Why its workflow runs get none of the repository's secrets, if that is so. */
  keylessBecause?: string;
}

type Pull = Awaited<ReturnType<Client['rest']['pulls']['get']>>['data'];

export function whyKeyless({ head, base, user }: Pull): string | undefined {
  // A fork that was deleted leaves no repository on the head.
  if (head.repo?.id !== base.repo?.id) return 'a pull request from a fork gets no key';
  return user?.login === 'dependabot[bot]' ? "Dependabot's pull requests get no key" : undefined;
}

export async function readPullRequest(client: Client, target: Target): Promise<PullRequest> {
  const { owner, repo, number, head } = target;
  const { data: pull } = await client.rest.pulls.get({ owner, repo, pull_number: number });
  // The base now holds the change, so the diff would be empty and would pass.
  if (pull.merged) throw new WrongCall('The pull request is already merged, so there is no change left to verify.');
  // The pull request's own `base.sha` does not follow the branch.
  const { data: tip } = await client.rest.git.getRef({ owner, repo, ref: `heads/${pull.base.ref}` });
  const change = { head, base: tip.object.sha, title: pull.title, description: pull.body ?? '' };
  return { change, author: pull.user?.login, draft: pull.draft ?? false, keylessBecause: whyKeyless(pull) };
}

/** False once a push has replaced the target's commit. */
export async function isCurrent(client: Client, { owner, repo, number, head }: Target): Promise<boolean> {
  const { data: pull } = await client.rest.pulls.get({ owner, repo, pull_number: number });
  return pull.head.sha === head;
}

/** The base repository also serves the commits of pull requests from forks. */
export function remoteOf(serverUrl: string, { owner, repo }: RepositoryName, token: string): Required<Remote> {
  const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
  return { url: `${serverUrl}/${owner}/${repo}.git`, authorization: `Basic ${credentials}` };
}
