import { Unverifiable } from '../../src/errors.ts';
import { mainCheckRun } from '../../src/github/check-runs.ts';
import { readState } from '../../src/github/comment-state.ts';
import { publish } from '../../src/github/publish.ts';
import { checked, errored } from '../../src/verdict/evidence.ts';
import { decided, fault, reportOf } from '../report/sample.ts';
import { BOT, READ_ONLY, withGitHub } from '../support/fake-github/index.ts';
import { commit } from '../support/repository.ts';
import { opened } from './opened.ts';

const MARKED = '<!-- pair-verify:summary -->\n\nold';
const green = checked('test', [], '12 tests passed');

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
    const { pull, post } = opened(github, { login: 'pair-verify[bot]' });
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
    const { clone, pull, post } = opened(github);
    const { sha } = pull.head;
    github.comment(pull, BOT, MARKED);
    commit(clone, { 'a.md': 'c' });
    github.upsets.push({ ...upset, first: () => github.push(clone, pull) });
    expect(await post()).toEqual([]);
    expect(github.state.comments).toMatchObject([{ body: MARKED }]);
    expect(github.state.checkRuns.map((run) => run.head_sha)).toEqual([sha, sha]);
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

test('a read-only token is told apart from other failures', () =>
  withGitHub(async (github) => {
    const { post, reporting } = opened(github, { permissions: READ_ONLY });
    expect(await post(await reporting([fault()]))).toMatchObject(
      ['check runs', 'summary comment', 'inline comments'].map((what) => ({ what, forbidden: true })),
    );
  }));

test('a merge group gets check runs and no comment', () =>
  withGitHub(async (github) => {
    const { client, pull, reporting } = opened(github);
    const { owner, repo, head } = github.targetOf(pull);
    const group = { kind: 'group', owner, repo, head, baseBranch: 'main', queueBranch: 'queue' } as const;
    expect(await publish(client, group, await reporting([fault()]))).toEqual([]);
    expect(github.calls).toEqual(['POST /check-runs', 'POST /check-runs']);
    expect(github.state.checkRuns[0]).toMatchObject({ head_sha: head, conclusion: 'failure' });
  }));

test('`only` leaves the rest unposted', () =>
  withGitHub(async (github) => {
    const { post, reporting } = opened(github);
    await post(await reporting([fault()]), { only: ['summary comment'] });
    expect(github.calls.filter((call) => !call.startsWith('GET'))).toEqual(['POST /issues/:number/comments']);
  }));

test.each([
  ['Trial', { trial: true }],
  ['Overridden', { override: { by: 'admin', reason: 'the registry is down' } }],
])('%s: every check passes, and says why', (label, decisions) =>
  withGitHub(async (github) => {
    const blocked = reportOf([errored('sandbox', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))], []);
    const report = await decided(blocked, decisions);
    await opened(github).post(report);
    const title = expect.stringMatching(`^${label} · BLOCKED`);
    const passed = { conclusion: 'success', output: { title } };
    expect(github.state.checkRuns).toMatchObject([passed, passed]);
    expect(mainCheckRun(report)).toMatchObject({ name: 'Pair Verify', conclusion: 'success', title });
    expect(mainCheckRun(blocked).conclusion).toBe('failure');
  }),
);

test('a run that is published again after a crash finishes its check runs, and repeats none', () =>
  withGitHub(async (github) => {
    const { post } = opened(github);
    const report = reportOf([checked('test', faults(60), '')]);
    github.upsets.push({ route: 'PATCH /check-runs/:id', status: 401 });
    expect(await post(report, { runId: 'first' })).toMatchObject([{ what: 'check runs' }]);
    for (let n = 0; n < 2; n++) expect(await post(report, { runId: 'first' })).toEqual([]);
    expect(github.state.checkRuns.map((run) => run.annotations.length)).toEqual([60, 0]);

    await post(reportOf([green]), { runId: 'first' });
    expect(github.state.checkRuns.map((run) => run.conclusion)).toEqual(['success', 'skipped']);
    await post(report, { runId: 'second' });
    expect(github.state.checkRuns).toHaveLength(4);
  }));

test('a faulty push, its fix and a clean push take at most 7 requests each', () =>
  withGitHub(async (github) => {
    const { post, push, reporting } = opened(github);
    const counts = [];
    for (const found of [[fault(), fault({ message: 'Another.', line: 4 })], [], []]) {
      push();
      expect(await post(await reporting(found), { runId: `run ${counts.length}` })).toEqual([]);
      counts.push(github.calls.splice(0).length);
    }
    expect(counts).toEqual([7, 7, 6]);
  }));

test('the summary keeps its witnesses through a run that was given none', () =>
  withGitHub(async (github) => {
    const { post, reporting } = opened(github);
    const red = await reporting([], [fault()]);
    await post(red);
    await post(reportOf([errored('freeze', new Unverifiable('unreadable', 'no diff.', 'Run it again.'))]));
    expect(readState(github.state.comments[0].body)).toMatchObject({
      verdict: 'BLOCKED',
      witnesses: [{ finding: { id: red.findings[0].id } }],
    });
    expect(github.state.comments[0].body).toContain('could not verify');
  }));

test('an edit of the policy is pointed out in the comment, with the copy that applied', () =>
  withGitHub(async (github) => {
    const message = 'The change edits the policy.';
    const disclosures = [{ kind: 'rules-edited' as const, path: '.github/pair-verify.yml', message }];
    await opened(github).post(reportOf([{ ...green, disclosures }]));
    expect(github.state.comments[0].body).toContain(message);
    expect(github.state.comments[0].body).toContain("Policy: the base branch's");
  }));
