import { addRun } from '../support/fake-github/actions-routes.ts';
import { type FakeGitHub, withGitHub } from '../support/fake-github/index.ts';
import { deliver } from '../support/fake-github/runner.ts';
import { commit, pullRequest } from '../support/repository.ts';

const LIST = 'GET /actions/workflows/:file/runs';
const CANCEL = 'POST /actions/runs/:id/cancel';
const RERUN = 'POST /actions/runs/:id/rerun';

function running(github: FakeGitHub, policy = 'requireApproval: true\n') {
  const clone = pullRequest({ '.github/pair-verify.yml': policy }, { 'a.md': 'a' });
  const pull = github.open(clone);
  return { clone, pull, run: addRun(github.state, pull, { status: 'in_progress', conclusion: null }) };
}

const deeds = ({ calls }: FakeGitHub) => calls.filter((call) => [CANCEL, RERUN].includes(call));

test.concurrent("a command replaces the pull request's own run, and not another's on the same commit", () =>
  withGitHub(async (github) => {
    const { pull, run } = running(github);
    const other = addRun(github.state, pull, { head_repository: { id: 7 } });
    const job = await deliver(github, pull, github.comment(pull, 'ada', '/verify', 'write'));
    expect(job).toMatchObject({ exitCode: 0, log: expect.not.stringContaining('freezing') });
    expect([deeds(github), run.run_attempt, other.run_attempt]).toEqual([[CANCEL, RERUN], 2, 1]);
  }));

test.concurrent("a remark, a stranger's command and a review that no policy asks for leave a run alone", () =>
  withGitHub(async (github) => {
    const { pull } = running(github, 'trial: false\n');
    const webhooks = [
      github.comment(pull, 'ada', 'Try `/verify pair`', 'write'),
      github.comment(pull, 'eve', '/verify'),
      github.review(pull, 'ada'),
    ];
    for (const webhook of webhooks) expect(await deliver(github, pull, webhook)).toMatchObject({ exitCode: 0 });
    expect(deeds(github)).toEqual([]);
  }));

test.concurrent('an approval that the policy requires waits for the run, and then starts it again', () =>
  withGitHub(async (github) => {
    const { pull, run } = running(github);
    github.upsets.push({ route: LIST }, { route: LIST, first: () => Object.assign(run, { status: 'completed' }) });
    expect(await deliver(github, pull, github.review(pull, 'ada'))).toMatchObject({ exitCode: 0 });
    expect([deeds(github), run.run_attempt]).toEqual([[RERUN], 2]);
  }));

test.concurrent("a push during the wait keeps the old commit's run from starting again", () =>
  withGitHub(async (github) => {
    const { clone, pull } = running(github);
    commit(clone, { 'a.md': 'newer' });
    github.upsets.push({ route: LIST }, { route: LIST, first: () => github.push(clone, pull) });
    expect(await deliver(github, pull, github.comment(pull, 'ada', '/verify', 'write'))).toMatchObject({ exitCode: 0 });
    expect(deeds(github)).toEqual([CANCEL]);
  }));

test.concurrent('a run that cannot start again is explained to the commenter', () =>
  withGitHub(async (github) => {
    const { pull } = running(github);
    github.upsets.push({ route: RERUN, status: 403 });
    expect(await deliver(github, pull, github.comment(pull, 'ada', '/verify', 'write'))).toMatchObject({ exitCode: 1 });
    expect(github.state.comments.at(-1)?.body).toMatch(/30 days old. Push a commit/);
  }));

test.concurrent("of two pull requests from one branch, a command starts its own one's run", () =>
  withGitHub(async (github) => {
    const { clone, pull, run } = running(github);
    const twins = addRun(github.state, github.open(clone, 'Change', 'release'));
    expect(await deliver(github, pull, github.comment(pull, 'ada', '/verify', 'write'))).toMatchObject({ exitCode: 0 });
    expect([run.run_attempt, twins.run_attempt]).toEqual([2, 1]);
  }));

test.concurrent('a run that names no pull request is started again only while no other has its commit', () =>
  withGitHub(async (github) => {
    const { clone, pull, run } = running(github);
    run.display_title = pull.title;
    for (const exitCode of [0, 1]) {
      expect(await deliver(github, pull, github.comment(pull, 'ada', '/verify', 'write'))).toMatchObject({ exitCode });
      github.open(clone, 'Change', `release-${exitCode}`);
    }
    expect(deeds(github)).toEqual([CANCEL, RERUN]);
    expect(github.state.comments.at(-1)?.body).toContain('cannot be told apart');
  }));
