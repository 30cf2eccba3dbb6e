import { commandsGate } from '../../../src/gates/commands/gate.ts';
import { pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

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
