import fs from 'node:fs';
import { parse } from 'yaml';
import { READ_ONLY, withGitHub } from './support/fake-github/index.ts';
import { runAction, startAction } from './support/fake-github/runner.ts';
import { commit, git, pullRequest } from './support/repository.ts';

const POLICY = '.github/pair-verify.yml';
const guarded = { [POLICY]: 'protect: locked/\n', 'locked/a.md': 'a', 'b.md': 'b' };
const passing = () => pullRequest(guarded, { 'b.md': 'changed' });
const failing = () => pullRequest(guarded, { 'locked/a.md': 'changed' });

function secondaryLimit(seconds: number) {
  return { status: 403, message: 'You have exceeded a secondary rate limit', headers: { 'retry-after': `${seconds}` } };
}

// These run side by side, because most of their time is Octokit's pause between writes.
test.concurrent('a trial reports a fault and passes, and judges whatever happened to the pull request', () =>
  withGitHub(async (github) => {
    const pull = github.open(failing());
    const { payload } = github.pullEvent('labeled', pull);
    const job = await runAction(github, pull, { payload, inputs: { trial: 'True' } });
    expect(job).toMatchObject({ exitCode: 0, outputs: { verdict: 'NEEDS_WORK', lift: 'false', 'wall-ratio': '' } });
    expect(job.commands).toEqual([expect.stringMatching(/^::warning::NEEDS_WORK.*trial/)]);
    expect(Object.keys(job.outputs)).toEqual(Object.keys(parse(fs.readFileSync('action.yml', 'utf8')).outputs));
    expect(github.state.checkRuns[0].annotations[0]).toMatchObject({ path: 'locked/a.md' });
  }));

test.concurrent("a re-run uses the current title and the base's current policy, which the change cannot loosen", () =>
  withGitHub(async (github) => {
    const branch = 'release/feat+x#1,@a';
    const clone = pullRequest({ 'b.md': 'b' }, { 'b.md': 'changed', [POLICY]: 'protect: []\n' });
    const pull = github.open(clone, 'Old title', branch);
    const payload = structuredClone(pull);
    pull.title = 'New title';
    git(clone, 'checkout', '--quiet', 'main');
    const tip = commit(clone, { [POLICY]: 'protect: b.md\n' });
    github.pushBase(clone, branch);
    const { report, summary } = await runAction(github, payload, { inputs: { mode: 'Solo' } });
    expect(report).toMatchObject({ verdict: 'NEEDS_WORK', mode: 'solo' });
    expect(report.frozen).toMatchObject({ title: 'New title', tip, base: pull.base.sha });
    expect(summary).toMatch(/edits the policy[\s\S]*is protected[\s\S]*Policy: the base branch's/);
  }));

test.concurrent('a read-only token still gets a verdict, annotations and a summary, and file names give no commands', () =>
  withGitHub(async (github) => {
    const pull = github.open(pullRequest(guarded, { 'locked/a\n::add-path::x ##[group]y.md': '' }));
    const job = await runAction(github, pull, { inputs: { token: github.token(READ_ONLY) } });
    expect(job).toMatchObject({ exitCode: 1, outputs: { verdict: 'NEEDS_WORK' } });
    expect(job.commands).toEqual([
      expect.stringMatching(/^::error::NEEDS_WORK/),
      expect.stringMatching(/^::error title=Pair Verify%3A protected-path,file=locked\/a.*,line=1::/),
    ]);
    expect(job.log).toMatch(/::stop-commands::(\S+)\n[\s\S]*is protected[\s\S]*\n::\1::/);
    expect(job.log).not.toContain('##[');
    expect(job.log).toContain('the token lacks "checks: write"');
    expect(job.summary).toContain('is protected');
  }));

test.concurrent('a pass stays a pass when nothing can be posted, and short outages are sat out', () =>
  withGitHub(async (github) => {
    github.upsets.push(
      { route: 'GET /pulls/:number', status: 503 },
      { route: 'GET /git/ref/:ref', ...secondaryLimit(1) },
      { route: 'POST /check-runs', ...secondaryLimit(3600), status: 429 },
      { route: 'POST /issues/:number/comments', status: 404 },
    );
    const job = await runAction(github, github.open(passing()), { env: { GITHUB_STEP_SUMMARY: '/missing/summary' } });
    expect(job.exitCode).toBe(0);
    expect(job.outputs.verdict).toMatch(/^PASS/);
    expect(job.commands.filter((command) => command.startsWith('::warning::Could not'))).toHaveLength(3);
  }));

test.concurrent('a push during the wait for a rate limit keeps the old result out of the comment', () =>
  withGitHub(async (github) => {
    const clone = passing();
    const pull = github.open(clone);
    commit(clone, { 'b.md': 'newer' });
    const first = () => github.push(clone, pull);
    github.upsets.push({ route: 'POST /issues/:number/comments', ...secondaryLimit(9), first });
    expect(await runAction(github, pull)).toMatchObject({ exitCode: 0, commands: [] });
    expect(github.state.comments).toEqual([]);
  }));

test.concurrent('commits that cannot be fetched are BLOCKED, on the check and in the comment', () =>
  withGitHub(async (github) => {
    const env = { GITHUB_SERVER_URL: `${github.serverUrl}/acme/shop.git/missing` };
    const job = await runAction(github, github.open(passing()), { env });
    expect(job).toMatchObject({ exitCode: 1, outputs: { verdict: 'BLOCKED' } });
    expect(github.state.checkRuns[0].conclusion).toBe('failure');
    expect(github.state.comments[0].body).toContain('could not verify');
  }));

test.each([
  [{ event: 'pull_request_target' }, 'holds your secrets'],
  [{ event: 'issue_comment' }, 'holds your secrets'],
  [{ event: 'push' }, 'names no open pull request'],
  [{ event: 'pull_request_review' }, 'Use the documented workflow'],
  [{ inputs: { task: 'commands' } }, 'not "pull_request"'],
  [{ inputs: { trial: 'yes' } }, 'Expected one of: true, false'],
  [{ inputs: { mode: 'fast' } }, 'Expected one of: solo, gated, pair, compare'],
  [{ inputs: { token: 'revoked' } }, 'status 401'],
  [{ env: { RUNNER_TEMP: '/dev/null' } }, 'ENOTDIR'],
  [{ merged: true }, 'already merged'],
])('%j fails the job with its reason, and posts nothing', (given, reason) =>
  withGitHub(async (github) => {
    const pull = Object.assign(github.open(passing()), { merged: 'merged' in given });
    const job = await runAction(github, pull, given);
    expect(job).toMatchObject({
      exitCode: 1,
      outputs: { verdict: 'BLOCKED' },
      commands: [expect.stringContaining(reason)],
    });
    expect(job.summary).toContain('could not verify');
    expect(github.calls.filter((call) => !call.startsWith('GET'))).toEqual([]);
  }),
);

test.each(['SIGINT', 'SIGTERM'] as const)('%s cancels the run, which fails and posts nothing', (signal) =>
  withGitHub(async (github) => {
    const { child, finished } = startAction(github, github.open(passing()));
    child.stdout.on('data', (chunk) => `${chunk}`.includes('freezing the change') && child.kill(signal));
    expect(await finished).toMatchObject({ exitCode: 1, commands: [expect.stringContaining('cancelled')] });
    expect(github.calls.filter((call) => !call.startsWith('GET'))).toEqual([]);
  }),
);

test('only the token has a default, and the manual names every input and output', () => {
  const { inputs, outputs } = parse(fs.readFileSync('action.yml', 'utf8'));
  expect(Object.keys(inputs).filter((name) => 'default' in inputs[name])).toEqual(['token']);
  const manual = fs.readFileSync('docs/action.md', 'utf8');
  for (const name of Object.keys({ ...inputs, ...outputs })) expect(manual).toContain(`\n| \`${name}\` `);
});
