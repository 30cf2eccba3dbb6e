import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as core from '@actions/core';
import { context } from '@actions/github';
import { defaults } from '@actions/github/lib/utils';
import { type ModelChoice, modelKeys, openModels } from './cli/models.ts';
import { operatorFrom } from './cli/operator-flags.ts';
import { readPrivateChecks } from './cli/private-checks.ts';
import { messageOf, WrongCall } from './errors.ts';
import { git } from './freeze/git.ts';
import { type Client, openClient, statusOf } from './github/client.ts';
import { type PostFailure, publish } from './github/publish.ts';
import { readPullRequest, remoteOf, type Target } from './github/pull-request.ts';
import { renderAnnotations } from './report/annotations.ts';
import { renderJson } from './report/json.ts';
import { renderMarkdown } from './report/markdown.ts';
import { prose } from './report/markdown-text.ts';
import { oneLine, printable } from './report/plain-text.ts';
import { MODES, type Mode, type Report } from './report/schema.ts';
import { renderTerminal } from './report/terminal.ts';
import { headline, tally } from './report/wording.ts';
import { setUpSandbox } from './sandbox/setup.ts';
import { passes } from './verdict/merge.ts';
import { type VerifyOptions, verify } from './verify.ts';
import { removeTree } from './workspace/scratch.ts';

const STEP_SUMMARY_LIMIT = 2 ** 20;
/** The runner shows ten of each level, and one error is the verdict. */
const WORKFLOW_ANNOTATIONS = 9;
const PERMISSIONS = { 'check runs': 'checks: write', 'summary comment': 'pull-requests: write' };

function say(line: string): void {
  core.info(printable(line));
}

/** While `work` runs, the runner takes nothing in the log for a command. */
async function withCommandsStopped<Result>(work: () => Promise<Result>): Promise<Result> {
  const token = crypto.randomUUID();
  core.info(`::stop-commands::${token}`);
  try {
    return await work();
  } finally {
    core.info(`::${token}::`);
  }
}

function targetOfEvent(): Target {
  const { eventName, payload } = context;
  if (eventName === 'pull_request' && payload.pull_request?.head?.sha) {
    return { ...context.repo, number: payload.pull_request.number, head: payload.pull_request.head.sha };
  }
  const why = ['pull_request_target', 'issue_comment'].includes(eventName)
    ? "it would run a stranger's code in a job that holds your secrets"
    : 'it names no pull request to verify';
  throw new WrongCall(`The "${eventName}" event is refused: ${why}. Use "on: pull_request".`);
}

function modeInput(): Mode | undefined {
  const given = core.getInput('mode');
  const mode = MODES.find((name) => name === given.toLowerCase());
  if (given && !mode) throw new WrongCall(`The input "mode" is "${given}". Expected one of: ${MODES.join(', ')}.`);
  return mode;
}

function optionsFromInputs(signal: AbortSignal): VerifyOptions {
  const allowEnv = core.getInput('allow-env').split(/[\s,]+/);
  const toolCache = core
    .getMultilineInput('tool-caches')
    .filter(Boolean)
    .map((dir) => dir.replace(/^~(?=\/)/, os.homedir()));
  return { operator: operatorFrom({ allowEnv, toolCache }), mode: modeInput(), signal, progress: say };
}

function modelInputs(): ModelChoice {
  return { primary: core.getInput('primary'), pair: core.getInput('pair'), maxCost: core.getInput('max-cost') };
}

/** Fetches the commits into an empty repository, so the job needs no checkout. Returns the report and its file. */
async function verifyTarget(
  client: Client,
  target: Target,
  token: string,
  options: VerifyOptions,
): Promise<{ report: Report; file: string }> {
  const remote = remoteOf(context.serverUrl, target, token);
  core.setSecret(remote.authorization.replace('Basic ', ''));
  const checksFile = core.getInput('checks');
  const privateChecks = checksFile ? await readPrivateChecks(checksFile) : undefined;
  const { change, draft, keylessBecause } = await readPullRequest(client, target);
  const models = await openModels(
    { ...modelInputs(), repo: process.env.GITHUB_WORKSPACE },
    process.env,
    keylessBecause,
  );
  const dir = await fs.mkdtemp(path.join(process.env.RUNNER_TEMP || os.tmpdir(), 'pair-verify-'));
  const [repo, file] = [path.join(dir, 'repository.git'), path.join(dir, 'report.json')];
  await git(dir, ['init', '--quiet', '--bare', repo]);
  return withCommandsStopped(async () => {
    // Where this fails, the report is BLOCKED and says why.
    await setUpSandbox(say);
    const report = await verify({ ...change, repo, remote, privateChecks }, { ...options, models, draft });
    await fs.writeFile(file, renderJson(report));
    core.info(`\n${renderTerminal(report, { reportFile: file })}`);
    return { report, file };
  }).finally(() => removeTree(repo));
}

async function writeStepSummary(markdown: string): Promise<void> {
  await core.summary
    .addRaw(markdown)
    .write()
    .catch((error: unknown) => core.warning(`Could not write the step summary: ${messageOf(error)}`));
}

/** Stands in for the annotations of check runs that could not be posted. */
function annotateJob(report: Report): void {
  const annotations = renderAnnotations(report.findings);
  for (const [annotate, failing] of [
    [core.error, true],
    [core.warning, false],
  ] as const) {
    const ofLevel = annotations.filter(({ fails }) => fails === failing).slice(0, WORKFLOW_ANNOTATIONS);
    for (const { path: file, line, title, message } of ofLevel) {
      annotate(message, { title, file: printable(file), startLine: line });
    }
  }
}

function explain({ what, forbidden, message }: PostFailure): void {
  if (!forbidden) core.warning(printable(`Could not post the ${what}: ${message}`));
  else say(`Did not post the ${what}: the token lacks "${PERMISSIONS[what]}", as for forks and Dependabot.`);
}

async function run(signal: AbortSignal): Promise<void> {
  const target = targetOfEvent();
  const options = optionsFromInputs(signal);
  const token = core.getInput('token', { required: true });
  for (const secret of [token, ...modelKeys(process.env)]) core.setSecret(secret);
  const client = openClient({ token, baseUrl: context.apiUrl, request: { ...defaults.request, signal }, say });
  const { report, file } = await verifyTarget(client, target, token, options);

  core.setOutput('verdict', report.verdict);
  core.setOutput('lift', report.lift.lifted);
  core.setOutput('wall-ratio', report.wallRatio);
  core.setOutput('report', file);
  await writeStepSummary(renderMarkdown(report, STEP_SUMMARY_LIMIT));
  if (!passes(report.verdict)) core.setFailed(`${headline(report.verdict)} (${tally(report.checks)})`);

  const failures = await publish(client, target, report);
  if (failures.some(({ what }) => what === 'check runs')) annotateJob(report);
  for (const failure of failures) explain(failure);
}

/** A run that ends with no report is BLOCKED too. */
async function giveUp(error: unknown, cancelled: boolean): Promise<void> {
  let cause = messageOf(error);
  if (cancelled) cause = 'The run was cancelled.';
  else if (statusOf(error)) {
    const remedy = 'The job needs "contents: read" and "pull-requests: read". If it has both, run it again.';
    cause = `Reading the pull request from GitHub failed with status ${statusOf(error)}: ${cause}. ${remedy}`;
  } else if (error instanceof Error && !(error instanceof WrongCall)) say(error.stack ?? '');
  core.setFailed(printable(`${headline('BLOCKED')}. ${oneLine(cause)}`));
  core.setOutput('verdict', 'BLOCKED');
  core.setOutput('lift', false);
  await writeStepSummary(`### ⚠️ Pair Verify · ${headline('BLOCKED')}\n\n${prose(cause)}\n`);
}

const cancellation = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => cancellation.abort());
await run(cancellation.signal).catch((error: unknown) => giveUp(error, cancellation.signal.aborted));
