import fs from 'node:fs';
import path from 'node:path';
import { reportSchema } from '../src/report/schema.ts';
import { verify } from '../src/verify.ts';
import { commit, git, pullRequest, tempDir, writeFiles } from './support/repository.ts';
import { cli, operator } from './support/run.ts';
import { breakPrice, brief, keepPrice, POLICY, shop, verifyShop } from './support/shop.ts';

describe('the policy', () => {
  test("of the base's tip judges a change that lifts it, and the edit is pointed out", async () => {
    const report = await verifyShop({ [POLICY]: '\uFEFFprotect: vendor/\r\n' }, { [POLICY]: '', 'vendor/a': '' });
    expect(brief(report)).toEqual(['NEEDS_WORK', 'protected-path']);
    expect(report).toMatchObject({ frozen: { policy: 'base' }, disclosures: [{ kind: 'rules-edited', path: POLICY }] });
  });

  test('applies to a branch that is older than it, and under its other spellings', async () => {
    const repo = pullRequest(shop, keepPrice);
    git(repo, 'checkout', '--quiet', 'main');
    commit(repo, { '.github/Pair-Verify.yaml': 'require: ANSWER.md\n' });
    expect(brief(await verify({ repo, head: 'change' }, { operator: operator() }))).toEqual([
      'NEEDS_WORK',
      'required-file',
    ]);
  });

  test('protects a file from being renamed away', async () => {
    const report = await verifyShop(
      { [POLICY]: 'protect: a.txt', 'a.txt': 'text\n' },
      { 'a.txt': null, 'b.txt': 'text\n' },
    );
    expect(report.findings).toMatchObject([{ rule: 'protected-path', path: 'a.txt' }]);
  });

  test('when broken, blocks every change but its repair, and binds the change that broke it', async () => {
    const [broken, mended] = [{ [POLICY]: 'protekt: a' }, { [POLICY]: 'protect: a' }];
    expect(brief(await verifyShop(broken, keepPrice))).toEqual(['BLOCKED', 'policy-invalid']);
    expect(brief(await verifyShop(broken, { ...mended, ...breakPrice }))).toEqual(['BLOCKED', 'policy-invalid']);
    expect(brief(await verifyShop(broken, mended))).toEqual(['PASS']);
    expect(brief(await verifyShop(mended, broken))).toEqual(['NEEDS_WORK', 'policy-invalid']);
  });
});

test('a submodule and an LFS pointer are reported as not fetched', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 3\n`;
  const repo = pullRequest(shop, {
    '.gitattributes': '*.psd filter=lfs\n',
    'art.psd': pointer,
    '.gitmodules': '[submodule "private"]\npath = private\nurl = ../missing.git\n',
  });
  git(repo, 'update-index', '--add', '--cacheinfo', `160000,${'b'.repeat(40)},private`);
  git(repo, 'commit', '--quiet', '-m', 'Add a submodule');
  const report = await verify({ repo }, { operator: operator(), mode: 'solo' });
  expect(brief(report)).toEqual(['PASS_WITH_ISSUES', 'not-fetched', 'not-fetched']);
  expect(report.notes.join()).toMatch(/Submodules were not fetched: private.*LFS/);
});

test('a history that cannot be fetched could not be verified', async () => {
  const repo = tempDir();
  git(repo, 'init', '--quiet', '--bare');
  const report = await verify({ repo, head: 'a'.repeat(40), remote: { url: tempDir() } }, { operator: operator() });
  expect(brief(reportSchema.parse(report))).toEqual(['BLOCKED', 'fetch-failed']);
});

test('the same question is answered from the cache, and BLOCKED never is', async () => {
  const ask = (repo: string, title: string) => verify({ repo, title }, { operator: operator(), mode: 'solo' });
  const [good, blocked] = [
    pullRequest(shop, keepPrice),
    pullRequest({ [POLICY]: 'commands: { test: exit 1 }' }, { a: '' }),
  ];
  const answers = [
    await ask(good, 'A'),
    await ask(good, 'A'),
    await ask(good, 'B'),
    await ask(blocked, 'A'),
    await ask(blocked, 'A'),
  ];
  expect(answers.map(({ reused }) => reused)).toEqual([false, true, false, false, false]);
});

test('a gate that binds calls the gated pair off', async () => {
  const report = await verify({ repo: pullRequest(shop, breakPrice) }, { operator: operator() });
  expect(report).toMatchObject({
    pair: { ran: false, skippedBecause: 'a gate already binds' },
    lift: { lifted: false },
    wallRatio: null,
  });
});

test('a cancelled run rejects and leaves no scratch folder', async () => {
  const [cacheDir, stop] = [tempDir(), new AbortController()];
  const repo = pullRequest({ [POLICY]: 'commands: { test: sleep 100 }' }, { 'a.js': '' });
  const progress = (activity: string) => activity.includes('sleep') && setTimeout(() => stop.abort(), 100);
  await expect(
    verify({ repo }, { operator: operator({ cacheDir }), signal: stop.signal, progress }),
  ).rejects.toMatchObject({ name: 'AbortError' });
  expect(fs.readdirSync(path.join(cacheDir, 'scratch'))).toEqual([]);
});

describe('the command line', () => {
  const boundary = pullRequest(
    { ...shop, 'src/price.js': 'export function price(count) {\n  return count >= 100 ? count * 4 : count * 5;\n}\n' },
    { 'src/price.js': ['>= 100', '> 100'] },
    'refactor: tidy the price',
  );

  async function run(repo: string, flags: string[], env = {}) {
    const file = path.join(tempDir(), 'report.json');
    const { exitCode } = await cli(['verify', '--repo', repo, '--json', file, ...flags], env);
    return { exitCode, file, report: reportSchema.parse(JSON.parse(fs.readFileSync(file, 'utf8'))) };
  }

  test('compares two separate runs, and its witness replays', async () => {
    const { exitCode, file, report } = await run(boundary, ['--mode', 'compare']);
    expect(exitCode).toBe(1);
    expect(report).toMatchObject({
      solo: { verdict: 'PASS' },
      lift: { lifted: true, internal: true, external: true },
      arms: 'separate',
      wallRatio: expect.any(Number),
    });
    const replay = async (ref: string, id = report.findings[0].id) =>
      (await cli(['replay', file, id, '--repo', boundary, '--ref', ref])).exitCode;
    expect([await replay('main'), await replay('change'), await replay('main', 'unknown')]).toEqual([0, 1, 2]);
    expect(git(boundary, 'status', '--porcelain', '--ignored')).toBe('');
  });

  test('is BLOCKED with no working sandbox, and --no-sandbox then runs the tests but no probe', async () => {
    const broken = tempDir();
    writeFiles(broken, { bwrap: '#!/bin/sh\necho no namespaces; exit 1\n' });
    fs.chmodSync(path.join(broken, 'bwrap'), 0o755);
    const env = { PATH: `${broken}:${process.env.PATH}` };
    const blocked = await run(boundary, [], env);
    expect([blocked.exitCode, ...brief(blocked.report)]).toEqual([2, 'BLOCKED', 'no-sandbox']);
    const { report } = await run(boundary, ['--no-sandbox'], env);
    expect(report).toMatchObject({
      verdict: 'PASS',
      pair: { ran: false },
      checks: expect.arrayContaining([expect.objectContaining({ id: 'test', status: 'passed' })]),
    });
  });

  test.each([[['--base', 'nowhere']], [['--mode', 'both']], [['--body-file', 'missing.md']]])(
    'exits 2 with no report for %j',
    async (flags) => {
      const file = path.join(tempDir(), 'report.json');
      const { exitCode, stderr } = await cli(['verify', '--repo', boundary, '--json', file, ...flags]);
      expect([exitCode, fs.existsSync(file)]).toEqual([2, false]);
      expect(stderr).toContain(flags[1]);
    },
  );
});
