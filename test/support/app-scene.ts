import { freePort, type RunningApp, startApp, until } from './app.ts';
import { APP, type AppCheckRun } from './fake-github/app-routes.ts';
import { type FakeGitHub, withGitHub } from './fake-github/index.ts';
import { installApp } from './fake-github/installation.ts';
import type { Pull } from './fake-github/state.ts';
import { type Delivery, deliver } from './fake-github/webhooks.ts';
import { commit, type Files, manifest, pullRequest, tempDir } from './repository.ts';

const QUIZ = {
  'package.json': manifest({ scripts: { test: 'grep -q right answer.txt' } }),
  'answer.txt': 'right\n',
};

/** A change to a repository whose one test wants the word "right" in the answer. */
export function answered(answer: string, more: Files = {}) {
  return pullRequest({ ...QUIZ, ...more }, { 'answer.txt': `${answer}\n` });
}

/** The pair runs only on request. Each gets a base branch of its own, since the clones share no history. */
export function openAnswer(github: FakeGitHub, answer: string) {
  const clone = answered(answer, { '.github/pair-verify.yml': 'pair:\n  mode: solo\n' });
  const pull = github.open(clone, 'Change', `base-${github.state.pulls.length}`);
  function push(next: string) {
    commit(clone, { 'answer.txt': `${next}\n` });
    return github.push(clone, pull);
  }
  return { pull, push };
}

/** The required check's runs on a commit, oldest first. */
export function mainRuns({ state }: FakeGitHub, commit: string) {
  return (state.checkRuns as AppCheckRun[]).filter(
    ({ name, head_sha }) => name === 'Pair Verify' && head_sha === commit,
  );
}

export function appComments({ state }: FakeGitHub, pull: Pull) {
  return state.comments.filter(({ issue, user }) => issue === pull.number && user.login === APP.login);
}

export async function waitingJobs(appUrl: string) {
  const metrics = await (await fetch(`${appUrl}/metrics`)).text();
  const counts = [...metrics.matchAll(/^pair_verify_jobs\{.*\} (\d+)$/gm)].map(([, count]) => Number(count));
  if (counts.length === 0) throw new Error('The metrics count no jobs');
  return counts.reduce((sum, count) => sum + count);
}

async function sceneOn(github: FakeGitHub, started: RunningApp[]) {
  const installed = await installApp(github);
  const env = { ...installed.env, PORT: `${await freePort()}`, DATA_DIR: tempDir() };
  const url = `http://127.0.0.1:${env.PORT}`;
  return {
    github,
    installed,
    /** Every start uses the same port and data, unless `more` says otherwise. */
    async start(more: Record<string, string> = {}, args: string[] = []) {
      const app = startApp({ ...env, ...more }, args);
      started.push(app);
      await app.healthy();
      return app;
    },
    send: (delivery: Delivery, secret = env.WEBHOOK_SECRET) => deliver(url, secret, delivery),
    /** Waits for the required check's `nth` run on a commit to finish. */
    async verdictOn(commit: string, nth = 1) {
      await until(`check run ${nth} on ${commit}`, () => mainRuns(github, commit)[nth - 1]?.status === 'completed');
      return mainRuns(github, commit)[nth - 1];
    },
    /** Only then can a test say that something did not happen. */
    idle: () => until('the queues to empty', async () => (await waitingJobs(url)) === 0),
  };
}

/** Runs a test with the App installed on a fresh fake. A failure shows what the App logged. */
export function withApp(work: (scene: Awaited<ReturnType<typeof sceneOn>>) => Promise<void>) {
  return withGitHub(async (github) => {
    const started: RunningApp[] = [];
    const scene = await sceneOn(github, started);
    try {
      await work(scene);
    } catch (error) {
      console.error(started.map((app) => app.log()).join('\n'));
      throw error;
    } finally {
      await Promise.all(started.map((app) => app.stop()));
      scene.installed.close();
    }
  });
}
