import { type Client, type RepositoryName, statusOf } from './client.ts';

export type Right = 'admin' | 'write' | 'none';
export type RightOf = (login: string) => Promise<Right>;

/** Asks GitHub once for each person. A comment's `author_association` is no permission. */
export function rightsIn(client: Client, { owner, repo }: RepositoryName): RightOf {
  async function ask(username: string): Promise<Right> {
    try {
      // GitHub folds "maintain" and custom roles into these base permissions.
      const { data } = await client.rest.repos.getCollaboratorPermissionLevel({ owner, repo, username });
      return data.permission === 'admin' || data.permission === 'write' ? data.permission : 'none';
    } catch (error) {
      if (statusOf(error) === 404) return 'none';
      throw error;
    }
  }
  const known = new Map<string, Promise<Right>>();
  return (login) => {
    const right = known.get(login) ?? ask(login);
    known.set(login, right);
    return right;
  };
}

/** Nobody but an admin waves their own change through. */
export function mayDecide(kind: 'dismiss' | 'override', right: Right, isAuthor: boolean): boolean {
  return right === 'admin' || (right === 'write' && kind === 'dismiss' && !isAuthor);
}
