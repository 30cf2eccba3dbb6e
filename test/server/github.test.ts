import { jest } from '@jest/globals';
import { createProbot } from 'probot';
import { openGitHub } from '../../src/server/github.ts';
import { readSettings } from '../../src/server/settings.ts';
import { withGitHub } from '../support/fake-github/index.ts';
import { INSTALLATION, installApp, SHOP } from '../support/fake-github/installation.ts';

test('a token is asked of the configured GitHub, for one repository, shared, and renewed before it ends', () =>
  withGitHub(async (fake) => {
    const { env, minted, close } = await installApp(fake);
    const github = openGitHub(await createProbot({ env }).ready(), readSettings(env));
    const place = { installation: INSTALLATION.id, repository: SHOP.id };
    try {
      const [first, second] = await Promise.all([github.token(place), github.token(place)]);
      expect([second, await github.token(place)]).toEqual([first, first]);
      const later = Date.now() + 45 * 60_000;
      jest.spyOn(Date, 'now').mockReturnValueOnce(later);
      expect(await github.token(place)).not.toBe(first);
      expect(minted.map(({ repositories }) => repositories)).toEqual([['shop'], ['shop']]);
    } finally {
      jest.restoreAllMocks();
      close();
    }
  }));
