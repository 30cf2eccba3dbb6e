import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../../src/workspace/tree.ts';
import { type Files, pullRequest, tempDir } from '../support/repository.ts';
import { withContext } from '../support/run.ts';

function run(files: Files, job: Omit<Job, 'timeoutMs'>, operator = {}) {
  return withContext(
    pullRequest(files, {}),
    async ({ workspace, frozen }) => (await workspace.built(frozen.head)).tree.run({ timeoutMs: 30_000, ...job }),
    operator,
  );
}

test('a tree is a clean clone of one commit', async () => {
  const { output } = await run({ a: '' }, { command: 'git status --porcelain; git log --format=%s' });
  expect(output).toBe('Change\n');
});

test('files are laid over the tree and removed from it', async () => {
  const { output } = await run(
    { a: 'old', b: '' },
    { command: 'cat a "d/new one"; ls', files: { a: 'new', b: null, 'd/new one': '!\n' } },
  );
  expect(output).toBe('new!\na\nd\n');
});

test("neither a laid file nor a report follows the change's symlink to the host", async () => {
  const outside = tempDir();
  fs.writeFileSync(path.join(outside, 'dummy'), 'dummy-value');
  await run({ link: { link: outside } }, { command: 'true', files: { 'link/dummy': 'overwritten' } });
  const { reports } = await run(
    {},
    { command: `cd "$PAIR_VERIFY_OUT"; ln -s ${outside}/dummy a; mkfifo b; echo real >c` },
  );
  expect([...reports]).toEqual([['c', 'real\n']]);
  expect(fs.readFileSync(path.join(outside, 'dummy'), 'utf8')).toBe('dummy-value');
  await expect(run({}, { command: 'true', files: { '../up': '' } })).rejects.toThrow(/not a path inside/);
});

test('a checked-in folder can be renamed, though an overlay refuses that', async () => {
  expect((await run({ 'a/file': '' }, { command: `node -e "fs.renameSync('a', 'b')"` })).exitCode).toBe(0);
});

test("a variable needs the policy, the operator and a command of the repository's own", async () => {
  const files = { '.github/pair-verify.yml': 'sandbox:\n  env: [BOTH, ASKED]\n' };
  const [command, variables] = ['echo "$BOTH,$ASKED,$ALLOWED"', { BOTH: 'yes', ALLOWED: 'yes' }];
  expect((await run(files, { command, own: true }, { variables })).output).toBe('yes,,\n');
  expect((await run(files, { command }, { variables })).output).toBe(',,\n');
});

test('setup runs in the same shell, and its failure stops the command', async () => {
  const withSetup = (setup: string) =>
    run(
      { '.github/pair-verify.yml': JSON.stringify({ sandbox: { setup } }) },
      { command: 'echo "$URL"', services: true },
    );
  expect(await withSetup('cd /tmp\nexport URL=here')).toMatchObject({ output: 'here\n', setupFailed: false });
  for (const failing of ['false\ntrue', 'false && true'])
    expect(await withSetup(failing)).toMatchObject({ output: '', setupFailed: true });
});

test("without the sandbox, only the repository's own commands run", async () => {
  expect((await run({ a: 'text' }, { command: 'cat a', own: true }, { sandbox: false })).output).toBe('text');
  await expect(run({}, { command: 'true' }, { sandbox: false })).rejects.toThrow(/never runs outside/);
});
