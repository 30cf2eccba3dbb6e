import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { commit, git, tempDir } from '../../support/repository.ts';
import { scriptedJudge } from '../../support/scripted-judge.ts';
import { judged } from './subject.ts';

const FOLDER = 'fixtures/recorded-replies';

/** A published version, from this machine's registry, without the scripts and tools that its tarball cannot run. */
function commitRelease(repo: string, name: string, version: string) {
  const download = tempDir();
  const tarball = execFileSync('npm', ['pack', `${name}@${version}`, '--silent', '--prefer-offline'], {
    cwd: download,
    encoding: 'utf8',
  });
  execFileSync('tar', ['-xzf', `${download}/${tarball.trim()}`, '--strip-components=1', '--no-same-owner', '-C', repo]);
  const fields = JSON.parse(fs.readFileSync(`${repo}/package.json`, 'utf8'));
  commit(repo, { 'package.json': JSON.stringify({ ...fields, scripts: {}, devDependencies: {} }) });
}

test.each(fs.readdirSync(FOLDER))('the recorded replies in %s give their verdict again', async (file) => {
  const recorded = JSON.parse(fs.readFileSync(`${FOLDER}/${file}`, 'utf8'));
  const repo = tempDir();
  git(repo, 'init', '--quiet', '--initial-branch=main');
  commitRelease(repo, recorded.package, recorded.base);
  git(repo, 'checkout', '--quiet', '-b', 'change');
  commitRelease(repo, recorded.package, recorded.head);
  const primary = scriptedJudge('recorded', {
    review: recorded.review,
    examine: JSON.stringify(recorded.crossExamination),
  });
  const report = await judged({ primary }, { repo, title: recorded.title });
  expect(report).toMatchObject({ verdict: recorded.verdict, judges: [{ dropped: 0 }] });
  expect(report.findings.some(({ witness }) => witness)).toBe(true);
});
