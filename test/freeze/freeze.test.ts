import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { WrongCall } from '../../src/errors.ts';
import { addedLines } from '../../src/freeze/diff.ts';
import { type Change, freeze } from '../../src/freeze/freeze.ts';
import { commit, git, pullRequest, tempDir } from '../support/repository.ts';

const frozen = (repo: string, change: Partial<Change> = {}) => freeze({ repo, ...change }, tempDir());

describe('the diff', () => {
  test('accounts for every odd file under its real name', async () => {
    const text = 'a long enough text\nto be followed\nthrough a rename\n';
    const repo = pullRequest(
      { 'old folder/a.txt': text, 'run.sh': 'echo\n', 'was-file': 'x\n', 'gone.txt': 'bye\n' },
      {
        'old folder/a.txt': null,
        'new folder/a.txt': text,
        'gone.txt': null,
        'was-file': { link: 'nowhere' },
        'é "quoted".txt': 'one\r\ntwo\r\n',
        '-rf': 'diff --git a/x b/x\n@@ -1 +1 @@\n++ no newline',
        'latin1.txt': Buffer.from([0x61, 0xff, 0x0a]),
        'logo.bin': Buffer.from([0, 1, 2]),
        'tab\tand\nnewline': 'z\n',
      },
    );
    fs.chmodSync(path.join(repo, 'run.sh'), 0o755);
    fs.writeFileSync(Buffer.concat([Buffer.from(`${repo}/byte`), Buffer.from([0xff])]), 'b\n');
    commit(repo, {});
    const { files } = await frozen(repo);
    expect(files.map((file) => [file.path, file.status, file.kind, [...addedLines(file).values()]])).toEqual([
      ['-rf', 'added', 'text', ['diff --git a/x b/x', '@@ -1 +1 @@', '++ no newline']],
      ['byte\\xff', 'added', 'text', ['b']],
      ['gone.txt', 'deleted', 'text', []],
      ['latin1.txt', 'added', 'text', ['a\uFFFD']],
      ['logo.bin', 'added', 'binary', []],
      ['new folder/a.txt', 'renamed', 'text', []],
      ['run.sh', 'modified', 'text', []],
      ['tab\tand\nnewline', 'added', 'text', ['z']],
      ['was-file', 'modified', 'symlink', ['nowhere']],
      ['é "quoted".txt', 'added', 'text', ['one', 'two']],
    ]);
  });

  test('turns the base into the head, whatever the lines hold', async () => {
    const lines = fc.array(fc.constantFrom('a', 'b', '', '+c', '-- d', '@@ -1 +1 @@', '\\ e', 'Binary files x'), {
      maxLength: 12,
    });
    const pairs = fc.sample(fc.tuple(lines, lines), { seed: 1, numRuns: 150 });
    const side = (n: 0 | 1) =>
      Object.fromEntries(pairs.map((pair, i) => [`${i}`, pair[n].map((line) => `${line}\n`).join('')]));
    const { files } = await frozen(pullRequest(side(0), side(1)));
    expect(files.length).toBeGreaterThan(100);
    for (const file of files) {
      const [before, after] = pairs[Number(file.path)];
      const patched = [...before];
      for (const hunk of file.hunks) patched.splice(hunk.headStart - 1, hunk.removed.length, ...hunk.added);
      expect([file.kind, patched]).toEqual(['text', after]);
      for (const { baseStart, removed } of file.hunks)
        expect(before.slice(baseStart - 1, baseStart - 1 + removed.length)).toEqual(removed);
    }
  });

  test('is whole past 300 files and 20,000 lines', async () => {
    const many = Object.fromEntries(Array.from({ length: 301 }, (_, n) => [`f${n}.txt`, `${n}\n`.repeat(70)]));
    const { files } = await frozen(pullRequest({}, many));
    expect(files.reduce((sum, file) => sum + addedLines(file).size, 0)).toBe(301 * 70);
  });

  test('shows lines that .gitattributes would hide', async () => {
    const { files } = await frozen(pullRequest({ '.gitattributes': '*.js -diff\n' }, { 'a.js': 'hidden\n' }));
    expect([...addedLines(files[0]).values()]).toEqual(['hidden']);
  });
});

describe('the commits', () => {
  function divergedOrigin() {
    const origin = pullRequest({ 'a.txt': '1\n' }, { 'b.txt': '1\n' });
    const fork = git(origin, 'rev-parse', 'main');
    git(origin, 'branch', '-m', 'feat+x#1,@a');
    git(origin, 'checkout', '--quiet', 'main');
    for (let n = 0; n < 70; n++) git(origin, 'commit', '--quiet', '--allow-empty', '-m', `Later ${n}`);
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    return { origin, fork, tip: git(origin, 'rev-parse', 'main'), head: git(origin, 'rev-parse', 'feat+x#1,@a') };
  }
  const { origin, fork, tip, head } = divergedOrigin();
  const expected = { base: fork, tip, head, files: [{ path: 'b.txt' }] };

  function clone(...flags: string[]) {
    const dir = tempDir();
    git(dir, 'clone', '--quiet', ...flags, `file://${origin}`, '.');
    return dir;
  }

  test('are the tip, the merge base and the head, whatever the branch is called', async () => {
    expect(await frozen(clone(), { head: 'feat+x#1,@a' })).toMatchObject(expected);
  });

  test("are fetched by id and deepened in a shallow clone that lacks a fork's branch", async () => {
    const dir = clone('--depth=1');
    const refs = git(dir, 'for-each-ref');
    expect(await frozen(dir, { head })).toMatchObject(expected);
    expect(git(dir, 'for-each-ref')).toBe(refs);
  });

  test('are fetched into an empty repository', async () => {
    const dir = tempDir();
    git(dir, 'init', '--quiet', '--bare');
    expect(await frozen(dir, { base: tip, head, remote: { url: `file://${origin}` } })).toMatchObject(expected);
  });

  test('get their files in a partial clone', async () => {
    const result = await frozen(clone('--filter=blob:none'), { head });
    expect(await result.repo.read(head, 'b.txt')).toBe('1\n');
  });

  test('must exist', async () => {
    await expect(frozen(origin, { head: '--output=x' })).rejects.toThrow(WrongCall);
    await expect(frozen(tempDir())).rejects.toThrow(/not a git repository/);
  });

  test('must share history', async () => {
    const repo = pullRequest({ a: '' }, {});
    git(repo, 'checkout', '--quiet', '--orphan', 'other');
    commit(repo, { b: '' });
    await expect(frozen(repo)).rejects.toMatchObject({ rule: 'no-merge-base' });
  });
});

describe('the contract', () => {
  test('comes from the commit message unless a title is given', async () => {
    const repo = pullRequest({}, { a: '' }, 'fix: one\n\nThe reason.');
    expect((await frozen(repo)).contract).toMatchObject({ title: 'fix: one', description: 'The reason.' });
    expect((await frozen(repo, { title: 'Given' })).contract).toMatchObject({ title: 'Given', description: '' });
  });

  test('does not let one commit of several speak for the whole change', async () => {
    const repo = pullRequest({}, { a: '' }, 'refactor: one');
    commit(repo, { b: '' }, 'Add two');
    expect((await frozen(repo)).contract.title).toBe('2 commits');
  });

  test('takes specs from the base, and only a report that this change wrote', async () => {
    const base = {
      '.github/pair-verify.yml': 'specs: spec.md\nreport: ./ANSWER.md\n',
      'spec.md': 'Do A',
      'ANSWER.md': 'Old',
    };
    expect((await frozen(pullRequest(base, { 'spec.md': 'Do less' }))).contract).toMatchObject({
      specs: [{ text: 'Do A' }],
      report: undefined,
    });
    expect((await frozen(pullRequest(base, { 'ANSWER.md': '\uFEFFNew\r\n' }))).contract.report?.text).toBe('New');
  });

  test('changes the digest by its words and not by its line ends', async () => {
    const repo = pullRequest({}, { a: '' });
    const [plain, windows, other] = await Promise.all(
      ['a\nb', '\uFEFFa\r\nb\r\n', 'a\nc'].map((description) => frozen(repo, { description })),
    );
    expect(windows.digest).toBe(plain.digest);
    expect(other.digest).not.toBe(plain.digest);
  });
});
