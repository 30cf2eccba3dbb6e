import fs from 'node:fs';
import { parse } from 'yaml';
import { workflowText } from '../../../src/action/workflow.ts';
import { tempDir, writeFiles } from '../repository.ts';
import { runBundle } from '../run.ts';
import type { FakeGitHub } from './index.ts';
import type { Pull } from './state.ts';

export const PAYLOAD_REPOSITORY = { id: 1, name: 'shop', owner: { login: 'acme' }, default_branch: 'main' };

let lastRunId = 0;

export interface Job {
  event?: string;
  /** In place of the pull request's own. */
  payload?: object;
  inputs?: Record<string, string>;
  env?: Record<string, string>;
}

/** The workflow commands that a runner would obey in this log. */
function commandsIn(log: string) {
  const commands: string[] = [];
  let resumeAt: string | undefined;
  for (const line of log.split('\n').map((text) => text.trim())) {
    if (resumeAt) resumeAt = line === resumeAt ? undefined : resumeAt;
    else if (line.startsWith('::stop-commands::')) resumeAt = `::${line.split('::')[2]}::`;
    else if (line.startsWith('::') || line.includes('##[')) commands.push(line);
  }
  return commands;
}

/** Starts the Action's bundle as a runner would, in an empty workspace. `pull` is the event's payload. */
export function startAction(
  github: FakeGitHub,
  pull: Pull,
  { event = 'pull_request', payload, inputs, env }: Job = {},
) {
  const temp = tempDir();
  const sent = { repository: PAYLOAD_REPOSITORY, ...(payload ?? { action: 'opened', pull_request: pull }) };
  writeFiles(temp, { event: JSON.stringify(sent), output: '', summary: '' });
  const given = Object.entries({ token: github.token(), ...inputs });
  const variables = {
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: `${temp}/event`,
    GITHUB_OUTPUT: `${temp}/output`,
    GITHUB_STEP_SUMMARY: `${temp}/summary`,
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_SHA: 'f'.repeat(40),
    GITHUB_SERVER_URL: github.serverUrl,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_WORKFLOW_REF: 'acme/shop/.github/workflows/verify.yml@refs/heads/main',
    GITHUB_RUN_ID: `${++lastRunId}`,
    GITHUB_RUN_ATTEMPT: '1',
    ACTIONS_RESULTS_URL: '',
    ACTIONS_CACHE_URL: '',
    RUNNER_TEMP: temp,
    ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    ...env,
  };
  const child = runBundle('action.js', [], variables, tempDir());
  const finished = child.then(({ exitCode, stdout, stderr }) => {
    const written = fs.readFileSync(`${temp}/output`, 'utf8').matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
    const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
    return {
      exitCode,
      log: `${stdout}\n${stderr}`,
      commands: commandsIn(`${stdout}\n${stderr}`).filter((command) => !command.startsWith('::add-mask::')),
      outputs,
      report: outputs.report ? JSON.parse(fs.readFileSync(outputs.report, 'utf8')) : undefined,
      summary: fs.readFileSync(`${temp}/summary`, 'utf8'),
    };
  });
  return { child, finished };
}

export function runAction(github: FakeGitHub, pull: Pull, job?: Job) {
  return startAction(github, pull, job).finished;
}

/** Runs the job that the documented workflow has for a webhook, with that job's inputs and permissions. */
export function deliver(github: FakeGitHub, pull: Pull, { name, payload }: { name: string; payload: object }) {
  const { jobs } = parse(workflowText());
  const { permissions, steps } = ['issue_comment', 'pull_request_review'].includes(name) ? jobs.commands : jobs.verify;
  const isReadOnly = name.startsWith('pull_request') && pull.head.repo?.id !== pull.base.repo?.id;
  const granted = Object.entries(permissions).map(([scope, level]) => [scope, isReadOnly ? 'read' : level]);
  const token = github.token(Object.fromEntries(granted));
  return runAction(github, pull, { event: name, payload, inputs: { ...steps[0].with, token } });
}
