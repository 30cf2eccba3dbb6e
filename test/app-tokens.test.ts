import crypto from 'node:crypto';
import { withGitHub } from './support/fake-github/index.ts';
import { INSTALLATION, installApp, newKey } from './support/fake-github/installation.ts';

function jwtOf(iss: string, key: string) {
  const iat = Math.floor(Date.now() / 1000);
  const parts = [{ alg: 'RS256' }, { iss, iat, exp: iat + 300 }];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${crypto.sign('RSA-SHA256', Buffer.from(signed), key).toString('base64url')}`;
}

// The App's tests prove something about its tokens only if the fake refuses what GitHub refuses.
test("the fake makes tokens only for the App's key, and holds them to their repository and permissions", () =>
  withGitHub(async (github) => {
    const { env, apiUrl, close } = await installApp(github);
    function mint(scope: object, key = env.PRIVATE_KEY) {
      const headers = { authorization: `bearer ${jwtOf(env.APP_ID, key)}` };
      const request = { method: 'POST', headers, body: JSON.stringify(scope) };
      return fetch(`${apiUrl}/app/installations/${INSTALLATION.id}/access_tokens`, request);
    }
    async function statusWith(scope: object) {
      const { token } = await (await mint(scope)).json();
      const headers = { authorization: `token ${token}` };
      return (await fetch(`${apiUrl}/repos/acme/shop/pulls`, { headers })).status;
    }
    try {
      expect(await statusWith({ repositories: ['shop'] })).toBe(200);
      expect(await statusWith({ repositories: ['vault'] })).toBe(404);
      expect(await statusWith({ permissions: { checks: 'write' } })).toBe(403);
      expect((await mint({}, newKey())).status).toBe(401);
    } finally {
      close();
    }
  }));
