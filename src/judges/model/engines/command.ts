import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { Unverifiable, WrongCall } from '../../../errors.ts';
import { cappedOutput, excerpt } from '../../../sandbox/capped-output.ts';
import { killGroup, waitForGroup } from '../../../sandbox/process-group.ts';
import { removeTree } from '../../../workspace/scratch.ts';
import type { Engine, Question } from '../engine.ts';
import { readContextTokens, USUAL_CONTEXT_TOKENS } from './settings.ts';

const MAX_ANSWER_MIB = 4;

async function isExecutable(file: string): Promise<boolean> {
  try {
    await fs.access(file, fs.constants.X_OK);
    return (await fs.stat(file)).isFile();
  } catch {
    return false;
  }
}

async function locate(executable: string, env: NodeJS.ProcessEnv): Promise<string> {
  const isPath = executable.includes('/');
  // A relative entry of PATH would find a program in the checkout that is being judged.
  const folders = isPath ? ['.'] : (env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);
  for (const folder of folders) {
    const file = path.resolve(folder, executable);
    if (await isExecutable(file)) return file;
  }
  const cause = isPath ? `${path.resolve(executable)} is not an executable file` : 'there is no such program on PATH';
  throw new WrongCall(`command:${executable} cannot run: ${cause}. Name one executable, with no arguments.`);
}

async function run(file: string, input: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<string> {
  const cwd = await fs.mkdtemp(path.join(os.tmpdir(), 'pair-verify-engine-'));
  const child = execa(file, [], {
    cwd,
    env: { ...env, PWD: cwd },
    extendEnv: false,
    input,
    encoding: 'buffer',
    buffer: { stderr: false },
    maxBuffer: MAX_ANSWER_MIB * 2 ** 20,
    detached: true,
    reject: false,
  });
  const errors = cappedOutput();
  child.stderr?.on('data', errors.add);
  let answerBytes = 0;
  child.stdout?.on('data', (chunk: Buffer) => {
    answerBytes += chunk.length;
    if (answerBytes > MAX_ANSWER_MIB * 2 ** 20) killGroup(child.pid);
  });
  const result = await waitForGroup(child, [signal]);
  killGroup(child.pid);
  await removeTree(cwd);
  signal.throwIfAborted();
  if (result.exitCode === 0 && !result.isMaxBuffer) return new TextDecoder().decode(result.stdout);

  let ending = `could not start (${result.code})`;
  if (result.exitCode !== undefined) ending = `exited with ${result.exitCode}`;
  if (result.signal) ending = `was ended by ${result.signal}`;
  if (result.isMaxBuffer) ending = `printed more than ${MAX_ANSWER_MIB} MiB`;
  const remedy = 'Mend the program: it must print its answer and exit with 0.';
  throw new Unverifiable('judge-failed', `${path.basename(file)} ${ending}.`, remedy, excerpt(errors.text()));
}

async function requestOf({ instructions, context, schema, trees }: Question): Promise<string> {
  const { base, head } = await trees();
  const request = { version: 1, instructions, context, schema: z.toJSONSchema(schema), trees: { base, head } };
  return `${JSON.stringify(request)}\n`;
}

/** The operator's own program, which reads one request and prints one answer. */
export async function openCommand(executable: string, env: NodeJS.ProcessEnv): Promise<Engine> {
  const file = await locate(executable, env);
  return {
    name: `command:${executable}`,
    model: `command:${file}`,
    contextTokens: readContextTokens(env) ?? USUAL_CONTEXT_TOKENS,
    async ask(question) {
      question.signal.throwIfAborted();
      const request = await requestOf(question);
      try {
        return await run(file, request, env, question.signal);
      } finally {
        question.charge({ inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: null });
      }
    },
  };
}
