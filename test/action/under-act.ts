// Runs on Node 24 in a network namespace that has only loopback, so the fake GitHub is all that act can reach.
import fs from 'node:fs';
import { execa } from 'execa';
import { expect } from 'expect';
import { PLACEHOLDER, WORKFLOW_PATH, workflowText } from '../../src/action/workflow.ts';
import { withGitHub } from '../support/fake-github/index.ts';
import { PAYLOAD_REPOSITORY } from '../support/fake-github/runner.ts';
import { commit, pullRequest, tempDir, writeFiles } from '../support/repository.ts';

Object.assign(globalThis, { expect });

const [action, home] = [tempDir(), tempDir()];
fs.copyFileSync('action.yml', `${action}/action.yml`);
fs.cpSync(`${process.env.PAIR_VERIFY_DIST}`, `${action}/dist`, { recursive: true });
const base = { [WORKFLOW_PATH]: workflowText(), '.github/pair-verify.yml': 'protect: a.md\n', 'a.md': 'a' };
const clone = pullRequest(base, { 'a.md': 'changed' });

await withGitHub(async (github) => {
  async function act(event: string, payload: object) {
    writeFiles(home, { 'event.json': JSON.stringify({ ...payload, repository: PAYLOAD_REPOSITORY }) });
    const server = {
      GITHUB_SERVER_URL: github.serverUrl,
      GITHUB_API_URL: github.apiUrl,
      GITHUB_REPOSITORY: 'acme/shop',
    };
    const args = [
      ...[event, '--eventpath', `${home}/event.json`, '-P', 'ubuntu-latest=-self-hosted'],
      ...['--action-offline-mode', '--no-cache-server', '--container-daemon-socket', '-'],
      ...['--local-repository', `${PLACEHOLDER}=${action}`, '--secret', `GITHUB_TOKEN=${github.token()}`],
      ...Object.entries(server).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
    ];
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      ACT_DISABLE_VERSION_CHECK: '1',
      DOCKER_HOST: `unix://${home}/none`,
    };
    const { exitCode, all } = await execa('act', args, { cwd: clone, env, extendEnv: false, all: true, reject: false });
    return { exitCode, log: all };
  }

  const pull = github.open(clone);
  const red = await act('pull_request', { action: 'opened', number: pull.number, pull_request: pull });
  commit(clone, { 'a.md': 'a', 'b.md': 'b' });
  github.push(clone, pull);
  const green = await act('pull_request', { action: 'synchronize', number: pull.number, pull_request: pull });
  const pushed = await act('push', { ref: 'refs/heads/main', after: pull.base.sha });
  const issue = { number: pull.number, pull_request: {} };
  const remark = await act('issue_comment', { action: 'created', issue, comment: { body: 'Looks good' } });
  const comments = github.state.comments.map(({ body }) => body);
  console.log(JSON.stringify({ node: process.version, red, green, pushed, remark, comments }));
});
