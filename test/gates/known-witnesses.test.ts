import { groupStatement } from '../../src/freeze/merge-group.ts';
import { witnessesAfter } from '../../src/verdict/remember.ts';
import { verify } from '../../src/verify.ts';
import { warm } from '../../src/warm.ts';
import { base, finds, head, judged } from '../judges/model/subject.ts';
import { commit, git, pullRequest, tempDir } from '../support/repository.ts';
import { operator } from '../support/run.ts';
import { scriptedJudge } from '../support/scripted-judge.ts';
import { breakPrice, brief, shop } from '../support/shop.ts';

test("an earlier push's witness binds with no judge until it holds or its contract changes", async () => {
  const [repo, title] = [pullRequest(base(), head), 'Tidy the fee script'];
  const first = await judged({ primary: scriptedJudge('a', finds()) }, { repo, title });
  const witnesses = witnessesAfter(first, []);
  const again = (change = {}) => verify({ repo, title, witnesses, ...change }, { operator: operator(), mode: 'solo' });
  const inQueue = (other: string) => again({ ...groupStatement([{ title }, { title: other }]), queued: 2 });

  expect(brief(await again({ witnesses: [] }))).toEqual(['PASS']);
  expect((await again()).findings).toMatchObject([{ id: first.findings[0].id, binding: true }]);
  expect(brief(await again({ description: 'Parcels of 20 pay the low fee now.' }))).toEqual(['PASS']);
  expect(brief(await inQueue('Adjust fees'))).toEqual(['PASS_WITH_ISSUES', 'model-regression']);
  expect(brief(await inQueue('feat!: new fees'))).toEqual(['PASS']);
  const behindFence = groupStatement([{ title, description: '```' }, { title: 'feat!: new fees' }]);
  expect(brief(await again({ ...behindFence, queued: 2 }))).toEqual(['PASS']);
  commit(repo, { 'fee.sh': ['-gt 20', '-gt 19'] });
  expect(await again()).toMatchObject({ verdict: 'PASS', resolved: [first.findings[0].id] });
});

test('after a warm-up, a change does not run its base in full', async () => {
  const [repo, activities] = [pullRequest(shop, breakPrice), [] as string[]];
  const [tip, options] = [git(repo, 'rev-parse', 'main'), { operator: operator({ cacheDir: tempDir() }) }];
  await warm({ repo }, tip, options);
  await verify({ repo }, { ...options, mode: 'solo', progress: (activity) => activities.push(activity) });
  expect(activities.filter((activity) => activity.endsWith(tip.slice(0, 7)))).toEqual([]);
  expect(activities).toContain(`running npm test on ${tip.slice(0, 7)} again`);
});
