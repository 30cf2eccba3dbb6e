import { retry } from '@octokit/plugin-retry';
import { Octokit } from '@octokit/rest';
import { Unverifiable } from '../../src/errors.ts';
import { publish } from '../../src/github/publish.ts';
import { checked, errored } from '../../src/verdict/evidence.ts';
import { fault, reportOf } from '../report/sample.ts';
import { BOT, type FakeGitHub, withGitHub } from '../support/fake-github/index.ts';
import { commit, pullRequest } from '../support/repository.ts';

const MARKED = '<!-- pair-verify:summary -->\n\nold';
const green = checked('test', [], '12 tests passed');

/** Without the throttling plugin, whose pauses the Action's tests sit through. */
function opened(github: FakeGitHub, login = BOT) {
  const clone = pullRequest({ 'a.md': 'a' }, { 'a.md': 'b' });
  const pull = github.open(clone);
  const target = { ...github.targetOf(pull), kind: 'pull' } as const;
  const client = new (Octokit.plugin(retry))({
    auth: github.token(undefined, login),
    baseUrl: github.apiUrl,
    retry: { retryAfterBaseValue: 1 },
    log: { debug() {}, info() {}, warn() {}, error() {} },
  });
  return { clone, pull, target, post: (report = reportOf([green])) => publish(client, target, report) };
}

function faults(count: number, overrides = {}) {
  return Array.from({ length: count }, (_, n) => fault({ message: `Test ${n} fails.`, line: n + 1, ...overrides }));
}

test('on lift, solo is green, the pair is red, and each annotates its own findings', () =>
  withGitHub(async (github) => {
    const advice = fault({ effect: 'advice', message: 'A stub.', line: undefined });
    const fileless = fault({ effect: 'advice', message: 'No test command.', path: '' });
    await opened(github).post(reportOf([checked('test', [advice, fileless], 'passed')], [fault()]));
    const [solo, pair] = github.state.checkRuns;
    expect(solo).toMatchObject({
      conclusion: 'success',
      annotations: [{ annotation_level: 'warning', start_line: 1 }],
    });
    expect(solo.output.summary).toContain('`test` **passed**');
    expect(solo.output.summary).not.toContain('total gives');
    expect(pair).toMatchObject({
      conclusion: 'failure',
      annotations: [{ annotation_level: 'failure', start_line: 3, message: expect.stringContaining('head   NaN') }],
    });
  }));

test('BLOCKED is a failure, and a pair that did not run is skipped', () =>
  withGitHub(async (github) => {
    await opened(github).post(reportOf([errored('sandbox', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))]));
    expect(github.state.checkRuns).toMatchObject([
      { conclusion: 'failure', output: { title: expect.stringContaining('could not verify') } },
      { conclusion: 'skipped', output: { title: 'Did not run: only docs changed' } },
    ]);
  }));

test('a huge report fits the limits, and its annotations go 50 to a request', () =>
  withGitHub(async (github) => {
    const report = reportOf([checked('test', faults(120, { output: '€'.repeat(3000) }), '')]);
    expect(await opened(github).post(report)).toEqual([]);
    expect(github.state.checkRuns[0].annotations).toHaveLength(120);
    expect(github.state.comments[0].body.match(/Test \d+ fails\.<br>/g)).toHaveLength(120);
  }));

test("our comment on page 3 is updated, and a stranger's with our marker is left alone", () =>
  withGitHub(async (github) => {
    const { pull, post } = opened(github, 'pair-verify[bot]');
    github.comment(pull, 'stranger', MARKED);
    github.comment(pull, BOT, MARKED);
    github.comment(pull, 'pair-verify[bot]', `A quotation: ${MARKED}`);
    for (let n = 0; n < 210; n++) github.comment(pull, 'stranger', 'Any news?');
    const others = structuredClone(github.state.comments);
    github.comment(pull, 'pair-verify[bot]', MARKED);
    await post();
    expect(github.state.comments).toEqual([
      ...others,
      expect.objectContaining({ body: expect.stringContaining('PASS') }),
    ]);
  }));

test('the same result again writes no comment', () =>
  withGitHub(async (github) => {
    const { post } = opened(github);
    await post();
    await post();
    expect(github.calls.filter((call) => /^[^G].*comments/.test(call))).toEqual(['POST /issues/:number/comments']);
  }));

test('two summaries of ours become one', () =>
  withGitHub(async (github) => {
    const { pull, post } = opened(github);
    github.comment(pull, BOT, MARKED);
    github.comment(pull, BOT, MARKED);
    await post();
    expect(github.state.comments).toMatchObject([{ body: expect.stringContaining('PASS') }]);
  }));

test.each([
  ['before the posting', { route: 'GET /issues/:number/comments' }],
  ['between two attempts', { route: 'PATCH /issues/comments/:id', status: 502 }],
])('after a push %s, the old result stays on the old commit and off the comment', (_, upset) =>
  withGitHub(async (github) => {
    const { clone, pull, target, post } = opened(github);
    github.comment(pull, BOT, MARKED);
    commit(clone, { 'a.md': 'c' });
    github.upsets.push({ ...upset, first: () => github.push(clone, pull) });
    expect(await post()).toEqual([]);
    expect(github.state.comments).toMatchObject([{ body: MARKED }]);
    expect(github.state.checkRuns.map((run) => run.head_sha)).toEqual([target.head, target.head]);
  }),
);

test.concurrent.each([true, false])('a 502 (the request landed: %s) leaves one of everything', (lands) =>
  withGitHub(async (github) => {
    for (const route of ['POST /issues/:number/comments', 'POST /check-runs', 'PATCH /check-runs/:id']) {
      github.upsets.push({ route, status: 502, lands });
    }
    expect(await opened(github).post(reportOf([checked('test', faults(60), '')]))).toEqual([]);
    expect(github.state.comments).toHaveLength(1);
    expect(github.state.checkRuns.map((run) => run.annotations.length)).toEqual([60, 0]);
  }),
);

test('a rate limit is not taken for a missing permission, and does not stop the other post', () =>
  withGitHub(async (github) => {
    github.upsets.push({ route: 'POST /check-runs', status: 403, message: 'API rate limit exceeded' });
    expect(await opened(github).post()).toMatchObject([{ what: 'check runs', forbidden: false }]);
    expect(github.state.comments).toHaveLength(1);
  }));
