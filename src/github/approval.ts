import type { Client } from './client.ts';
import type { AuthoredTarget } from './pull-request.ts';
import type { RightOf } from './rights.ts';

/** A review that only comments leaves its writer's earlier one standing. */
const DECIDING = ['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED'];

/** The last word of some writer other than the author is an approval of this very commit. */
export async function isApproved(client: Client, target: AuthoredTarget, rightOf: RightOf): Promise<boolean> {
  const { owner, repo, number, head, author } = target;
  const query = { owner, repo, pull_number: number, per_page: 100 };
  const reviews = await client.paginate(client.rest.pulls.listReviews, query);
  // A pull request's own workflow can approve it as a bot.
  const deciding = reviews.filter(({ state, user }) => DECIDING.includes(state) && user?.type !== 'Bot');
  const lastWords = new Map(deciding.map((review) => [review.user?.login, review]));
  for (const [login, { state, commit_id }] of lastWords) {
    const approves = state === 'APPROVED' && commit_id === head;
    if (approves && login && login !== author && (await rightOf(login)) !== 'none') return true;
  }
  return false;
}
