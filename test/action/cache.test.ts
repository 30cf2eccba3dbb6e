import { strFromU8, unzipSync } from 'fflate';
import { type FakeGitHub, withGitHub } from '../support/fake-github/index.ts';
import { startResultsService } from '../support/fake-github/results-service.ts';
import { type Job, runAction } from '../support/fake-github/runner.ts';
import { startRegistry } from '../support/registry.ts';
import { commit, manifest, pullRequest, tempDir } from '../support/repository.ts';

/** A package whose test command is a program from the registry, reached through a symlink in `.bin`. */
async function setUp(github: FakeGitHub) {
  const files = { 'cli.js': '#!/usr/bin/env node\nconsole.log("checked");' };
  const registry = await startRegistry([{ name: '@acme/check', fields: { bin: { check: 'cli.js' } }, files }]);
  const service = await startResultsService();
  const base = {
    '.npmrc': `@acme:registry=${registry.url}\n`,
    'package.json': manifest({ dependencies: { '@acme/check': '1.0.0' }, scripts: { test: 'check' } }),
  };
  const clone = pullRequest(base, { 'a.txt': 'a' });
  const pull = github.open(clone);
  // Every job gets the same path, as on hosted runners, and the Action must not count on what is left there.
  const machine = { RUNNER_TEMP: tempDir(), HOME: tempDir() };
  const run = (ref: string, job: Job) =>
    runAction(github, pull, { ...job, env: { ...machine, ...service.envFor(ref, github.serverUrl), ...job.env } });
  const payload = { ref: 'refs/heads/main', after: pull.base.sha };
  return {
    registry,
    service,
    push: (job?: Job) => run('refs/heads/main', { event: 'push', payload, ...job }),
    judge: () => run(`refs/pull/${pull.number}/merge`, { inputs: { mode: 'solo' } }),
    change(text: string) {
      commit(clone, { 'a.txt': text });
      github.push(clone, pull);
    },
    shelves: () => service.caches.map(({ key, scope }) => `${key.match(/installs|results|pull/)} on ${scope}`),
  };
}

function withServices(work: (world: Awaited<ReturnType<typeof setUp>>, github: FakeGitHub) => Promise<void>) {
  return withGitHub(async (github) => {
    const world = await setUp(github);
    await work(world, github).finally(() => [world.registry.close(), world.service.close()]);
  });
}

const SHARED = ['installs on refs/heads/main', 'results on refs/heads/main'];

test.concurrent('a push fills the cache, and a pull request uses it, saves only its own answer and uploads reports', () =>
  withServices(async ({ push, judge, shelves, registry, service }, github) => {
    expect(await push()).toMatchObject({ exitCode: 0, outputs: {} });
    expect([shelves(), github.calls]).toEqual([SHARED, []]);
    registry.requests.length = 0;

    const { report } = await judge();
    expect(report.checks).toContainEqual(expect.objectContaining({ id: 'test', status: 'passed' }));
    expect(registry.requests).toEqual([]);
    expect(shelves()).toEqual([...SHARED, expect.stringMatching(/^pull on refs\/pull\//)]);
    expect(service.artifacts).toEqual(['pair-verify-report-1']);
    const files = unzipSync(new Uint8Array(service.blobs.get('pair-verify-report-1') as Buffer));
    expect(Object.keys(files).sort()).toEqual(['report.json', 'report.md', 'report.sarif']);
    expect(JSON.parse(strFromU8(files['report.json']))).toEqual(report);
    expect((await judge()).report.reused).toBe(true);
    expect((await push()).log).not.toContain('running npm');
    expect(shelves()).toHaveLength(3);
  }));

test.concurrent('an archive that breaks off, or a service that refuses, changes no verdict', () =>
  withServices(async ({ push, judge, change, service, registry }) => {
    await push();
    for (const [name, bytes] of service.blobs) service.blobs.set(name, bytes.subarray(0, -20));
    registry.requests.length = 0;
    expect(await judge()).toMatchObject({ exitCode: 0, log: expect.stringContaining('Failed to restore') });
    expect(registry.requests).not.toEqual([]);
    change('b');
    service.control.refuses = true;
    expect(await judge()).toMatchObject({ exitCode: 0, log: expect.stringContaining('Could not upload the reports') });
  }));

test.concurrent('a public repository shares nothing that a variable could have reached', () =>
  withServices(async ({ push, shelves }) => {
    const job = await push({ inputs: { 'allow-env': 'NPM_TOKEN' }, env: { NPM_TOKEN: 'dummy' } });
    expect(job).toMatchObject({ exitCode: 0, log: expect.stringContaining('forks could read it') });
    expect(shelves()).toEqual([]);
  }));
