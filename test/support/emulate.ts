import { json } from 'node:stream/consumers';
import { createEmulator } from 'emulate';
import { APP } from './fake-github/app-routes.ts';
import { forward, listen, sendJson } from './fake-github/front.ts';
import { serveGit } from './fake-github/git-http.ts';
import { INSTALLATION, newKey } from './fake-github/installation.ts';
import type { State } from './fake-github/state.ts';
import { git } from './repository.ts';

const OWNER_TOKEN = 'dummy-owner';

/**
 * `emulate`, a GitHub that others wrote, with the App installed. It checks the JWT, makes the tokens and signs the
 * webhooks. A front adds what it lacks: git (from `clone`, to any token), GraphQL and the list of repositories.
 */
export async function startEmulate(clone: string, appUrl: string) {
  const env = { APP_ID: `${APP.id}`, PRIVATE_KEY: newKey(), WEBHOOK_SECRET: 'dummy-secret', ALLOWED_ACCOUNTS: 'acme' };
  const app = {
    app_id: APP.id,
    slug: APP.slug,
    name: 'Pair Verify',
    private_key: env.PRIVATE_KEY,
    permissions: INSTALLATION.permissions,
    events: ['pull_request', 'issue_comment', 'check_run', 'check_suite'],
    webhook_url: `${appUrl}/api/github/webhooks`,
    webhook_secret: env.WEBHOOK_SECRET,
    installations: [{ installation_id: INSTALLATION.id, account: 'acme' }],
  };
  const repos = [{ owner: 'acme', name: 'shop', private: true, auto_init: false }];
  const seed = {
    tokens: { [OWNER_TOKEN]: { login: 'acme' } },
    github: { users: [{ login: 'acme' }], repos, apps: [app] },
  };
  const emulator = await createEmulator({ service: 'github', hostname: '127.0.0.1', port: 0, seed });
  const url = emulator.url.replace('localhost', '127.0.0.1');

  /** Calls the API as the repository's owner: a POST if there is a body. */
  async function api(path: string, body?: object) {
    const response = await fetch(`${url}${path.startsWith('/') ? path : `/repos/acme/shop/${path}`}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `token ${OWNER_TOKEN}` },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return JSON.parse((await response.text()) || 'null');
  }

  /** It hashes as git does, so the copy of a commit of top-level files has the id of the original. */
  async function copyBranch(branch: string) {
    const show = (format: string) => git(clone, 'show', '-s', `--format=${format}`, branch);
    const files = git(clone, 'ls-tree', '-r', '--name-only', branch).split('\n');
    const contentOf = (path: string) => `${git(clone, 'show', `${branch}:${path}`)}\n`;
    const tree = await api('git/trees', {
      tree: files.map((path) => ({ path, mode: '100644', type: 'blob', content: contentOf(path) })),
    });
    const author = { name: show('%an'), email: show('%ae'), date: show('%aI') };
    const committer = { ...author, date: show('%cI') };
    const parents = show('%P').split(' ').filter(Boolean);
    const { sha } = await api('git/commits', {
      message: `${show('%s')}\n`,
      tree: tree.sha,
      parents,
      author,
      committer,
    });
    if (sha !== show('%H')) throw new Error(`The copy of ${branch} has another id`);
    await api('git/refs', { ref: `refs/heads/${branch}`, sha });
  }

  /** One answer fits each query of a run on a pull request that has no review threads and no edited comments. */
  async function answerGraphql({ variables = {} }: { variables?: { number?: number; ids?: string[] } }) {
    const pull = variables.number ? await api(`pulls/${variables.number}`) : undefined;
    const reviewThreads = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };
    return {
      viewer: { login: APP.login },
      repository: { pullRequest: { headRefOid: pull?.head.sha, reviewThreads } },
      nodes: variables.ids?.map((id) => ({ id, lastEditedAt: null })),
    };
  }

  const anyToken = { get: () => ({ permissions: { contents: 'read' } }) };
  const gitState = { gitDir: `${clone}/.git`, tokens: anyToken } as unknown as State;
  const front = await listen(async (request, response) => {
    const asked = new URL(`http://front${request.url}`);
    const gitPath = asked.pathname.match(/^\/acme\/shop\.git(\/.*)/)?.[1];
    if (gitPath) return serveGit(gitState, gitPath, asked, request, response);
    if (asked.pathname === '/api/graphql')
      return sendJson(response, 200, { data: await answerGraphql(await json(request)) });
    if (asked.pathname === '/api/v3/installation/repositories')
      return sendJson(response, 200, { total_count: 1, repositories: [await api('/repos/acme/shop')] });
    forward(request, response, url, request.url?.replace('/api/v3', ''));
  });

  async function close() {
    front.close();
    await emulator.close();
  }
  return { env: { ...env, GHE_HOST: front.host, GHE_PROTOCOL: 'http' }, api, copyBranch, close };
}
