import os from 'node:os';
import * as core from '@actions/core';
import type { ModelChoice } from '../cli/models.ts';
import { operatorFrom } from '../cli/operator-flags.ts';
import { WrongCall } from '../errors.ts';
import { MODES, type Mode } from '../report/schema.ts';
import type { Operator } from '../workspace/operator.ts';

const TASKS = ['verify', 'commands', 'publish'] as const;
const SWITCH = ['true', 'false'] as const;

export interface Inputs {
  task: (typeof TASKS)[number];
  token: string;
  mode?: Mode;
  trial: boolean;
  cache: boolean;
  models: ModelChoice;
  checksFile: string;
  operator: Operator;
}

function choice<Name extends string>(input: string, names: readonly Name[]): Name | undefined {
  const given = core.getInput(input);
  const name = names.find((candidate) => candidate === given.toLowerCase());
  if (given && !name) throw new WrongCall(`The input "${input}" is "${given}". Expected one of: ${names.join(', ')}.`);
  return name;
}

export function readInputs(): Inputs {
  const allowEnv = core.getInput('allow-env').split(/[\s,]+/);
  const toolCache = core
    .getMultilineInput('tool-caches')
    .filter(Boolean)
    .map((dir) => dir.replace(/^~(?=\/)/, os.homedir()));
  return {
    task: choice('task', TASKS) ?? 'verify',
    token: core.getInput('token', { required: true }),
    mode: choice('mode', MODES),
    trial: choice('trial', SWITCH) === 'true',
    cache: choice('cache', SWITCH) !== 'false',
    models: { primary: core.getInput('primary'), pair: core.getInput('pair'), maxCost: core.getInput('max-cost') },
    checksFile: core.getInput('checks'),
    operator: operatorFrom({ allowEnv, toolCache }),
  };
}
