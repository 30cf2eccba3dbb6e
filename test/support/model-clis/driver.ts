// Runs in a network namespace of its own: puts one question to a real CLI, and prints what happened.
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import type { Usage } from '../../../src/judges/model/engine.ts';
import { openClaudeCli } from '../../../src/judges/model/engines/claude-cli.ts';
import { openCodexCli } from '../../../src/judges/model/engines/codex-cli.ts';
import { type Step, startMock } from './mock.ts';

export interface Scenario {
  cli: 'claude' | 'codex';
  steps: Step[];
  model?: string;
  context?: string;
  fileText?: string;
  /** The run's spending cap. */
  maxCostUsd?: number;
  env: Record<string, string>;
}

function networkOf(id: string): string | undefined {
  try {
    return fs.readlinkSync(`/proc/${id}/ns/net`);
  } catch {
    return undefined;
  }
}

/** Whatever else runs in this network namespace was started by the engine. */
function otherProcesses(): string[] {
  const ids = fs.readdirSync('/proc').filter((id) => /^\d+$/.test(id) && Number(id) !== process.pid);
  return ids.filter((id) => networkOf(id) === networkOf('self'));
}

if (Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('The network must be loopback alone.');
const scenario: Scenario = JSON.parse(fs.readFileSync(0, 'utf8'));
const deadline = new AbortController();
const mock = await startMock(scenario.steps, () => deadline.abort(new DOMException('Late.', 'TimeoutError')));
const env = { ANTHROPIC_BASE_URL: mock.url, OPENAI_BASE_URL: `${mock.url}/v1`, ...scenario.env };
const open = scenario.cli === 'claude' ? openClaudeCli : openCodexCli;
const calls: unknown[] = [];
const charges: Usage[] = [];
const readFile = {
  name: 'read_file',
  description: 'Reads a file of the change.',
  input: z.object({ path: z.string() }),
  run: async (input: unknown) => `FILE-TEXT-${calls.push(input)}${scenario.fileText ?? ''}`,
};
const ending = await open(scenario.model, env)
  .then((engine) =>
    engine.ask({
      instructions: 'JUDGE-INSTRUCTIONS',
      context: scenario.context ?? 'THE-DIFF',
      schema: z.object({ verdictOfJudge: z.string() }),
      tools: [readFile],
      trees: () => Promise.reject(new Error('A CLI gets no tree.')),
      charge: (usage) => void charges.push(usage),
      isSpent: () => charges.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0) >= (scenario.maxCostUsd ?? Infinity),
      signal: deadline.signal,
    }),
  )
  .then(
    (answer) => ({ answer }),
    (error) => ({ error: { ...error, kind: error.constructor.name, message: error.message } }),
  );
// The kernel takes a moment to clear away a killed sandbox.
for (let tries = 0; tries < 100 && otherProcesses().length > 0; tries++) await setTimeout(50);
const left = [...otherProcesses(), ...fs.readdirSync(os.tmpdir())];
mock.close();
process.stdout.write(JSON.stringify({ ...ending, calls, charges, requests: mock.requests, left }));
