import { checksGate } from '../../../src/gates/checks/gate.ts';
import { commandsGate } from '../../../src/gates/commands/gate.ts';
import { probeTool } from '../../../src/judges/model/probe-tool.ts';
import { verify } from '../../../src/verify.ts';
import { pullRequest } from '../../support/repository.ts';
import { operator, withContext } from '../../support/run.ts';

const limits = { memoryMb: 500, processes: 100, diskMb: 5, commandSeconds: 30 };
const [GREEDY, MODEST] = ['head -c 8M /dev/zero >big\n', 'true\n'];

async function findings(name: string, base: string, head: string) {
  const policy = `commands: { ${name}: { run: sh step.sh } }`;
  const repo = pullRequest({ '.github/pair-verify.yml': policy, 'step.sh': base }, { 'step.sh': `${head}# changed\n` });
  const { observations } = await withContext(repo, commandsGate, { limits });
  return observations.filter(({ effect }) => effect !== 'advice');
}

describe.each(['install', 'lint', 'test'])('the %s command', (name) => {
  const message = expect.stringContaining("the operator's limit of 5 MB of disk");

  test('is blamed on the change where only the head passes a limit', async () => {
    expect(await findings(name, MODEST, GREEDY)).toMatchObject([{ effect: 'binding', message }]);
  });

  test('cannot be verified where both sides pass it', async () => {
    expect(await findings(name, GREEDY, GREEDY)).toMatchObject([
      { rule: 'over-limit', effect: 'unverified', message, remedy: expect.stringContaining('whoever runs') },
    ]);
  });

  test('passes where the change brings it back within the limit', async () => {
    expect(await findings(name, GREEDY, MODEST)).toEqual([]);
  });
});

test('limits are refused without the sandbox, or where one is no positive number', async () => {
  const repo = pullRequest({ 'a.txt': 'a' }, { 'a.txt': 'b' });
  await expect(withContext(repo, commandsGate, { limits, sandbox: false })).rejects.toThrow('need the sandbox');
  await expect(withContext(repo, commandsGate, { limits: { ...limits, diskMb: Number.NaN } })).rejects.toThrow(
    'diskMb',
  );
});

test("a named check and a model's probe name the limit that stopped them", async () => {
  const policy = 'checks: [{ name: fill, run: sh step.sh }]';
  const repo = pullRequest({ '.github/pair-verify.yml': policy, 'step.sh': MODEST }, { 'step.sh': GREEDY });
  const [{ observations }, probed] = await withContext(
    repo,
    (context) => Promise.all([checksGate(context), probeTool(context).run({ files: [], command: 'sh step.sh' })]),
    { limits },
  );
  const stopped = "stopped at the operator's limit of 5 MB of disk";
  expect(observations).toMatchObject([{ message: expect.stringContaining(stopped) }]);
  expect(probed).toContain(`=== head: ${stopped}`);
});

test.each([
  [false, 'network: true'],
  [true, 'a policy cannot change that'],
])('where forbidding network is %s, the remedy for its lack says "%s"', async (forbidPolicyNetwork, remedy) => {
  const policy = 'commands: { test: { run: echo ENOTFOUND && false } }';
  const repo = pullRequest({ '.github/pair-verify.yml': policy }, { 'a.js': '' });
  const { findings } = await verify({ repo }, { operator: operator({ forbidPolicyNetwork }), mode: 'solo' });
  expect(findings).toMatchObject([{ rule: 'missing-service', remedy: expect.stringContaining(remedy) }]);
});
