import fs from 'node:fs';
import { workflowText } from '../../src/action/workflow.ts';
import { unowned } from '../../src/cli/init/code-owners.ts';
import { STARTER_POLICY } from '../../src/cli/init/starter-policy.ts';
import { parsePolicy } from '../../src/policy/parse.ts';
import { policySchema } from '../../src/policy/schema.ts';
import { git, pullRequest } from '../support/repository.ts';
import { cli } from '../support/run.ts';

const [WORKFLOW, POLICY] = ['.github/workflows/pair-verify.yml', '.github/pair-verify.yml'];
const read = (repo: string, file: string) => fs.readFileSync(`${repo}/${file}`, 'utf8');

test('init writes the three files at the root, names the check, and changes nothing the second time', async () => {
  const repo = pullRequest({ 'src/a.md': 'a' }, {});
  git(repo, 'branch', '-m', 'main', 'trunk');
  git(repo, 'remote', 'add', 'origin', 'git@example.com:ada/shop.git');
  const { exitCode, stdout } = await cli(['init', '--action', 'acme/pair-verify@v1'], {}, `${repo}/src`);
  expect({ exitCode, stdout }).toEqual({
    exitCode: 0,
    stdout: expect.stringContaining('require the check "Pair Verify"'),
  });
  expect(read(repo, WORKFLOW)).toBe(workflowText('acme/pair-verify@v1', 'trunk'));
  expect(read(repo, POLICY)).toBe(STARTER_POLICY);
  expect(read(repo, '.github/CODEOWNERS')).toContain(`/${WORKFLOW} @ada\n/${POLICY} @ada\n`);
  git(repo, 'add', '--all');
  await cli(['init', '--owner', '@other'], {}, repo);
  expect(git(repo, 'diff')).toBe('');
});

test('init keeps what is there, and says what the sandbox lacks', async () => {
  const owners = '\uFEFF/.github/workflows/ @acme/ops\r\n*.js @ada';
  const policy = 'commands:\n  lint: "true"\n  test: no-such-tool\n';
  const repo = pullRequest({ 'docs/CODEOWNERS': owners, '.github/pair-verify.yaml': policy }, {});
  const { stdout } = await cli(['init', '--owner', '@acme/core'], {}, repo);
  expect(stdout).toMatch(/✓ true\n✗ no-such-tool needs the program no-such-tool/);
  expect(git(repo, 'status', '--short')).toBe('M docs/CODEOWNERS\n?? .github/workflows/');
  const [before, added] = read(repo, 'docs/CODEOWNERS').split(/\r\n\r\n#.*\r\n/);
  expect(before).toBe(owners);
  expect(added).toBe('/.github/pair-verify.yaml @acme/core\r\n/docs/CODEOWNERS @acme/core\r\n');
});

test.each([
  [[], '--owner @user'],
  [['--owner', 'ada'], 'Expected @user'],
  [['--owner', '@ada', '--base', 'nope'], 'tried nope'],
])('init %j is refused before it writes', async (args, reason) => {
  const repo = pullRequest({ 'a.md': 'a' }, {});
  expect(await cli(['init', ...args], {}, repo)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(reason),
  });
  expect(git(repo, 'status', '--short')).toBe('');
});

test.each([
  ['* @ada', true],
  ['* @ada\n.github/ # nobody', false],
  ['# * @ada', false],
  ['/.github/* @ada', false],
  ['/.github/workflows/* @ada', true],
  ['/.GitHub/ @ada', false],
])('under %j, the workflow has an owner: %s', (text, owned) => {
  expect(unowned(text, [WORKFLOW])).toEqual(owned ? [] : [WORKFLOW]);
});

test('the starter policy means the defaults, and is valid with every setting turned on', () => {
  expect(parsePolicy(STARTER_POLICY).policy).toEqual(policySchema.parse({}));
  expect(parsePolicy(STARTER_POLICY.replace(/^# /gm, '')).policy).toMatchObject({ trial: true, requireApproval: true });
});
