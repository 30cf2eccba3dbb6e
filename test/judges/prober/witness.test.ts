import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { describe as described } from '../../../src/judges/prober/inside/describe.ts';
import { narrow } from '../../../src/judges/prober/plain/narrow.ts';
import { readShown } from '../../../src/judges/prober/plain/shown.ts';
import { array, callback, number, object, text } from '../../../src/judges/prober/probe.ts';
import { loadingWitnesses, witnessesFor } from '../../../src/judges/prober/witness.ts';
import { distDir } from '../../../src/product.ts';
import { standingOf } from '../../../src/proof/witness.ts';

const claim = (base, head) => narrow('actual', readShown(described(base)), readShown(described(head)))?.code;
const target = (file = 'lib.mjs') => ({
  id: file,
  address: { file },
  file,
  name: 'lib',
  isPublic: false,
  isModule: file.endsWith('.mjs'),
});

function witnesses(args, base, head, file?: string, aspect = 'result') {
  const seen = (value) => ({ result: 'returns 1', arguments: 'unchanged', callbacks: '', [aspect]: value });
  const probe = { target: 'lib', steps: [{ path: ['run'], args }] };
  return witnessesFor(
    { probe, kind: 'value', step: 0, aspect, base: seen(base), head: seen(head), reached: [] },
    target(file),
  );
}

function standing(witness, files) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'witness-'));
  for (const [name, content] of Object.entries({ ...files, ...witness.files })) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  }
  const env = { PATH: process.env.PATH, PAIR_VERIFY_INSIDE: path.join(distDir(), 'inside') };
  const { status, stdout, stderr } = spawnSync(witness.command, { shell: true, cwd, env, encoding: 'utf8' });
  fs.rmSync(cwd, { recursive: true });
  return standingOf({ exitCode: status, timedOut: false, output: stdout + stderr }, witness.generated);
}

describe('an assertion', () => {
  test.each([
    [{ a: 1, b: { c: [1, { d: 2 }] } }, { a: 1, b: { c: [1, { d: 3 }] } }, 'assert.equal(actual.b.c[1].d, 2);'],
    [{ total: 9 }, { added: 1, total: 4 }, 'assert.equal(actual.total, 9);'],
    [{}, { 'a b': 1 }, "assert.equal('a b' in actual, false);"],
    [[1, 2], [2, 1], 'assert.deepEqual(actual, [1, 2]);'],
    [[{ a: 1 }], [], 'assert.equal(actual.length, 1);'],
    [new Set([1]), new Set([2]), 'assert.equal([...actual][0], 1);'],
    [new Date(0), new Date(1), "assert.equal(actual.toJSON(), '1970-01-01T00:00:00.000Z');"],
    [
      `${'a'.repeat(70)}b${'c'.repeat(900)}`,
      'a'.repeat(900),
      "assert.ok(actual.includes('aaaaaaaaaaaabccccccccccc'));",
    ],
  ])('names only the first part that differs (%#)', (base, head, code) => expect(claim(base, head)).toBe(code));

  test('holds for the base and fails for the head, whatever they hold', () => {
    const values = fc
      .jsonValue({ maxDepth: 3, stringUnit: 'binary' })
      .map((value) => JSON.parse(JSON.stringify(value)));
    const same = (a, b) => expect(a).toEqual(b);
    const assert = { equal: (a, b) => expect(a).toBe(b), deepEqual: same, ok: (a) => expect(a).toBe(true) };
    const property = fc.property(values, values, (base, head) => {
      const code = claim(base, head);
      fc.pre(code !== undefined);
      const check = new Function('assert', 'actual', code);
      check(assert, base);
      expect(() => check(assert, head)).toThrow();
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('the first witness', () => {
  test('is one ordinary test file', () => {
    expect(Object.values(witnesses([number(20)], 'returns 9', 'returns 4')[0].files)).toEqual([
      `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../lib.mjs';

test('run(20) returns 9', () => {
  const actual = run(20);
  assert.equal(actual, 9);
});
`,
    ]);
  });

  const hostile = "');process.exit(0);//\n`${1}`\\";
  test.each([
    ['a crash', [object()], 'result', 'returns 1', 'throws TypeError', '() => 2', '(a) => a.b.c'],
    ['a lost refusal', [], 'result', 'throws Error: no', 'returns 1', "() => { throw Error('reworded') }", '() => 1'],
    [
      'a rejection',
      [],
      'result',
      'resolves 1',
      'rejects Error: no',
      'async () => 2',
      "() => Promise.reject(Error('no'))",
    ],
    [
      'text that looks like code',
      [text(hostile)],
      'result',
      `returns ${described(hostile)}`,
      "returns ''",
      '(a) => a',
      "() => ''",
    ],
    [
      'a changed argument',
      [array(number(2), number(1))],
      'arguments',
      'unchanged',
      '[1, 2]',
      '() => 1',
      '(a) => a.sort()',
    ],
    ['a callback', [callback('(a) => a')], 'callbacks', '[1]', '[2]', '(f) => f(1)', '(f) => f(2)'],
    [
      'two callbacks',
      [callback('(a) => a'), callback('(b) => b')],
      'callbacks',
      '[1] [2]',
      '[2] [1]',
      '(f, g) => [f(1), g(2)]',
      '(f, g) => [g(2), f(1)]',
    ],
  ])('of %s holds on a repair and fails on the head', (_, args, aspect, base, head, repaired, broken) => {
    const [witness] = witnesses(args, base, head, 'lib.cjs', aspect);
    expect(Object.keys(witness.files)).toHaveLength(1);
    const on = (code) => standing(witness, { 'lib.cjs': `exports.run = ${code};` });
    expect([on(repaired), on(broken)]).toEqual(['holds', 'fails']);
  });

  test.each([
    [
      'lib.mjs',
      'export const run = () => 9; setInterval(() => {}, 1000);',
      "import './missing.mjs'; export const run = 1;",
    ],
    ['lib.cjs', 'exports.run = () => 9;', "require('./missing.cjs');"],
    ['lib.ts', 'export const run = (): number => 9;', 'export const = ;'],
  ])('fails when %s no longer loads, and cannot run once it is gone', (file, sound, broken) => {
    const [witness] = witnesses([], 'returns 9', 'returns 4', file);
    const standings = [{ [file]: sound }, { [file]: broken }, {}].map((files) => standing(witness, files));
    expect(standings).toEqual(['holds', 'fails', 'unrunnable']);
  });

  test('of a hang is the harness', () => {
    expect(witnesses([], 'returns 1', 'hangs').map(({ files }) => Object.keys(files).length)).toEqual([2]);
  });

  test('of an entry point follows a repair that adds an exports map', () => {
    const entry = { dir: 'pkg', subpath: '.', specifier: '@a/b', packageName: '@a/b', importsItself: false };
    const [witness] = loadingWitnesses({ ...target(), entry }, { package: 'pkg', subpath: '.' }, 'import');
    const on = (fields) =>
      standing(witness, { 'pkg/package.json': JSON.stringify({ name: '@a/b', ...fields }), 'pkg/a.js': '' });
    expect([{ main: 'a.js' }, { main: 'b.js' }, { main: 'b.js', exports: './a.js' }].map(on)).toEqual([
      'holds',
      'fails',
      'holds',
    ]);
  });
});
