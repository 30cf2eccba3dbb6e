import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEngine } from '../../../../src/judges/model/engines/open-engine.ts';
import { sampleQuestion } from '../../../support/fake-models/question.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'command engine-'));
const env = { PATH: `${folder}:${process.env.PATH}`, FOLDER: folder };
afterAll(() => fs.rmSync(folder, { recursive: true }));

function program(script) {
  fs.writeFileSync(path.join(folder, 'judge'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return openEngine('command:judge', env);
}

test('the program gets one request, the same each time, and its cost is unknown', async () => {
  const engine = await program('cat');
  const { question, charges } = sampleQuestion();
  const request = await engine.ask(question);
  expect(JSON.parse(request)).toEqual({
    version: 1,
    instructions: question.instructions,
    context: question.context,
    schema: expect.objectContaining({ properties: { sound: { type: 'boolean' } } }),
    trees: { base: '/trees/base', head: '/trees/head' },
  });
  expect(await engine.ask(sampleQuestion().question)).toBe(request);
  expect(charges).toEqual([{ inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: null }]);
});

test('it runs in an empty folder that is then removed, and need not read its input', async () => {
  const engine = await program('ls -A; pwd');
  const cwd = (await engine.ask(sampleQuestion({ context: 'x'.repeat(2 ** 21) }).question)).trim();
  expect(cwd).toMatch(/^\/.*pair-verify-engine-\w+$/);
  expect(fs.existsSync(cwd)).toBe(false);
});

test('a relative path starts at the working directory, but a relative entry of PATH is passed over', async () => {
  const { model } = await program('true');
  const relative = path.relative('.', folder);
  expect((await openEngine(`command:${relative}/judge`, {})).model).toBe(model);
  await expect(openEngine('command:judge', { PATH: relative })).rejects.toThrow('no such program on PATH');
});

test.each(['judge --flag', `${folder}/absent`, folder])('%s is refused before anything runs', async (name) => {
  await expect(openEngine(`command:${name}`, env)).rejects.toThrow('Name one executable');
});

test.each([
  ['echo {}; echo no credit >&2; exit 3', { message: 'judge exited with 3.', output: 'no credit' }],
  ['kill $$', { message: 'judge was ended by SIGTERM.' }],
  ['yes', { message: 'judge printed more than 4 MiB.' }],
])('`%s` is a failed judge', async (script, expected) => {
  const engine = await program(script);
  await expect(engine.ask(sampleQuestion().question)).rejects.toMatchObject({ rule: 'judge-failed', ...expected });
});

test('a child that is left behind does not hold up the answer', async () => {
  const engine = await program('sleep 600 & echo {}');
  expect(await engine.ask(sampleQuestion().question)).toBe('{}');
});

test('the signal ends the program and its children', async () => {
  // The child holds the output open, so the question ends only if the child does.
  const engine = await program('sleep 600 & : >"$FOLDER/started"; wait');
  const deadline = new AbortController();
  const answer = engine.ask(sampleQuestion({ signal: deadline.signal }).question);
  while (!fs.existsSync(path.join(folder, 'started'))) await sleep(10);
  deadline.abort(new Error('Out of time'));
  await expect(answer).rejects.toThrow('Out of time');
});
