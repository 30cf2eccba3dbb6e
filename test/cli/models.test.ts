import fs from 'node:fs';
import { modelKeys, openModels } from '../../src/cli/models.ts';
import { githubToken } from '../secrets/samples.ts';
import { withGitHub } from '../support/fake-github/index.ts';
import { runAction } from '../support/fake-github/runner.ts';
import { pullRequest, tempDir } from '../support/repository.ts';
import { cli } from '../support/run.ts';

const change = () => pullRequest({ 'a.md': 'a' }, { 'a.md': 'b' });

const keyless = { ANTHROPIC_API_KEY: '' };

test('a key in the environment fills no seat', async () => {
  expect(await openModels({ primary: ' ', maxCost: '' }, { ANTHROPIC_API_KEY: 'unused' })).toEqual({ absent: [] });
});

test('only the named seat is filled', async () => {
  const models = await openModels({ pair: `command:${process.execPath}`, maxCost: ' $2.50 ' }, {});
  expect(models).toEqual({ pair: expect.objectContaining({ ask: expect.any(Function) }), maxCostUsd: 2.5, absent: [] });
});

test.each(['0', '-1', '1,50', 'Infinity', '0x10', 'five'])('the cap %s is refused', (maxCost) =>
  expect(openModels({ maxCost }, {})).rejects.toThrow('Expected US dollars above zero'),
);

test('a fork excuses a missing key and nothing else', () =>
  expect(openModels({ pair: 'unheard-of' }, {}, 'it is a fork')).rejects.toThrow('names no engine'));

test("only providers' keys are picked for masking", () => {
  const env = { OPENAI_API_KEY: 'long-enough\n', PAIR_VERIFY_COMPATIBLE_KEY: 'x', OPENAI_BASE_URL: 'http://localhost' };
  expect(modelKeys(env)).toEqual(['long-enough']);
});

test('the command line names the variable of a missing key', async () => {
  const { exitCode, stderr } = await cli(['verify', '--primary', 'anthropic:some-model'], keyless, change());
  expect(exitCode).toBe(2);
  expect(stderr).toContain('ANTHROPIC_API_KEY');
});

test('the Action fails on a missing key, and masks the keys that it has', () =>
  withGitHub(async (github) => {
    const env = { ...keyless, OPENAI_API_KEY: 'dummy-key' };
    const job = await runAction(github, github.open(change()), { inputs: { pair: 'anthropic:some-model' }, env });
    expect(job).toMatchObject({ exitCode: 1, commands: [expect.stringContaining('ANTHROPIC_API_KEY')] });
    expect(job.log).toContain('::add-mask::dummy-key');
  }));

test.concurrent.each([
  ['a fork', { head: { repo: { id: 2 } } }],
  ['a fork', { head: { repo: null } }],
  ['Dependabot', { user: { login: 'dependabot[bot]' } }],
])('the Action gives %s a verdict without the key, and says so: %j', (who, { head, ...rest }: { head?: object }) =>
  withGitHub(async (github) => {
    const pull = Object.assign(github.open(change()), rest);
    Object.assign(pull.base, { repo: { id: 1 } });
    Object.assign(pull.head, { repo: { id: 1 } }, head);
    const job = await runAction(github, pull, { inputs: { primary: 'anthropic:some-model' }, env: keyless });
    expect(job.exitCode).toBe(0);
    expect(job.report.notes).toContainEqual(expect.stringMatching(new RegExp(`was not asked: .*${who}`)));
  }),
);

/** An engine that keeps its request and gives no answer. */
function recorder() {
  const file = `${tempDir()}/engine`;
  fs.writeFileSync(file, `#!/bin/sh\ncat >"${file}.request"\n`, { mode: 0o755 });
  return { engine: `command:${file}`, request: `${file}.request` };
}

test('the command line sends the named model the diff with its secrets masked', async () => {
  const { engine, request } = recorder();
  const repo = pullRequest({ 'a.js': '' }, { 'a.js': `use('${githubToken()}');\n` });
  await cli(['verify', '--mode', 'solo', '--primary', engine], {}, repo);
  expect(fs.readFileSync(request, 'utf8')).toContain("1 +|use('[masked]');");
  expect(fs.readFileSync(request, 'utf8')).not.toContain(githubToken());
});

test.concurrent.each([true, false])(
  'the Action asks a model only if the pull request is no draft (draft: %s)',
  (draft) =>
    withGitHub(async (github) => {
      const { engine, request } = recorder();
      const pull = Object.assign(github.open(pullRequest({ 'a.js': '' }, { 'a.js': 'run();\n' })), { draft });
      await runAction(github, pull, { inputs: { primary: engine, mode: 'solo' } });
      expect(fs.existsSync(request)).toBe(!draft);
    }),
);

test('an engine inside the judged repository is refused, also behind a link', async () => {
  const repo = pullRequest({}, { 'judge.sh': '#!/bin/sh\n', 'linked.sh': { link: process.execPath } });
  fs.chmodSync(`${repo}/judge.sh`, 0o755);
  const outside = `${tempDir()}/judge`;
  fs.symlinkSync(`${repo}/judge.sh`, outside);
  for (const program of [`${repo}/judge.sh`, `${repo}/linked.sh`, outside]) {
    await expect(openModels({ pair: `command:${program}`, repo }, {})).rejects.toThrow('inside the repository');
  }
});
