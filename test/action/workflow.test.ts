import fs from 'node:fs';
import path from 'node:path';
import { execa, execaSync } from 'execa';
import { parse } from 'yaml';
import { PLACEHOLDER, WORKFLOW_PATH, workflowText } from '../../src/action/workflow.ts';
import { tempDir, writeFiles } from '../support/repository.ts';

function copiesOf(program: string) {
  const candidates = `${process.env.PATH}`.split(':').map((dir) => path.join(dir, program));
  return candidates.filter((file) => fs.existsSync(file));
}

const testWith = (program: string) => (copiesOf(program).length > 0 ? test : test.skip);
const node24 = copiesOf('node').find((node) => execaSync(node, ['--version']).stdout.startsWith('v24.'));
const testUnderAct = node24 ? testWith('act') : test.skip;
const workflowsIn = (page: string) =>
  [...fs.readFileSync(page, 'utf8').matchAll(/```yaml\n(name: Pair Verify.*?)```/gs)].map(([, text]) => text);

function saved(action = PLACEHOLDER) {
  const dir = tempDir();
  const [main, publisher] = workflowsIn('docs/action.md').map((text) => text.replaceAll(PLACEHOLDER, action));
  writeFiles(dir, { [WORKFLOW_PATH]: main, '.github/workflows/publish.yml': publisher });
  return [`${dir}/${WORKFLOW_PATH}`, `${dir}/.github/workflows/publish.yml`];
}

test.each(['README.md', 'docs/action.md'])('%s shows the workflow that init writes', (page) => {
  expect(workflowsIn(page)[0]).toBe(workflowText());
});

test('no job bears the required name when skipped, and only events of a pull request share a concurrency group', () => {
  const { jobs, concurrency, permissions } = parse(workflowText());
  expect([jobs.verify.name, jobs.commands.name]).not.toContain('Pair Verify');
  expect(concurrency.group).toContain("github.event_name == 'pull_request' && github.event.number || github.run_id");
  expect(permissions).toEqual({});
  expect(jobs.verify.permissions.actions).toBeUndefined();
});

test("a default branch's name is no pattern", () => {
  expect(parse(workflowText(PLACEHOLDER, "it's+1")).on.push.branches).toEqual(["it's\\+1"]);
});

testWith('actionlint')('actionlint finds nothing in the documented workflows', async () => {
  expect(await execa('actionlint', saved(), { reject: false })).toMatchObject({ exitCode: 0, stdout: '' });
});

testWith('zizmor')('zizmor finds only the placeholder version, and nothing once it is a commit id', async () => {
  async function findings(action?: string) {
    const { stdout } = await execa('zizmor', ['--offline', '--format=json', ...saved(action)], { reject: false });
    return [...new Set(JSON.parse(stdout).map(({ ident }: { ident: string }) => ident))];
  }
  expect(await findings()).toEqual(['unpinned-uses']);
  expect(await findings(`OWNER/pair-verify@${'a1'.repeat(20)}`)).toEqual([]);
});

// Without Docker, act runs an action with the first Node on PATH.
testUnderAct('under act on Node 24, the workflow is red for a fault and green for its fix', async () => {
  const env = { ...process.env, PATH: `${path.dirname(`${node24}`)}:${process.env.PATH}` };
  const loopbackOnly = [
    '--unshare-user',
    '--unshare-net',
    '--dev-bind',
    '/',
    '/',
    '--tmpfs',
    '/run',
    '--die-with-parent',
  ];
  const { stdout } = await execa('bwrap', [...loopbackOnly, 'node', 'test/action/under-act.ts'], { env });
  const { node, red, green, pushed, remark, comments } = JSON.parse(stdout);
  expect(node).toMatch(/^v24\./);
  expect(red).toMatchObject({ exitCode: 1, log: expect.stringMatching(/\[Pair Verify\/Pair Verify *\].*NEEDS_WORK/) });
  expect(green).toMatchObject({ exitCode: 0, log: expect.stringContaining('Job succeeded') });
  expect(comments).toEqual([expect.stringContaining('Pair Verify · PASS')]);
  expect(pushed).toMatchObject({ exitCode: 0, log: expect.stringMatching(/Warm the caches *\].*Job succeeded/) });
  expect(remark).toMatchObject({ exitCode: 0, log: expect.not.stringContaining('Set up job') });
});
