import fs from 'node:fs';
import { reportSchema } from '../../src/report/schema.ts';
import { pullRequest, writeFiles } from '../support/repository.ts';
import { cli } from '../support/run.ts';

test('verify writes each report, shows progress, and names what is uncommitted', async () => {
  const repo = pullRequest({ '.github/pair-verify.yml': 'protect: a.md\n', 'a.md': 'a' }, { 'a.md': 'b' });
  const call = ['verify', '--json', 'out/report.json', '--markdown', 'out/report.md', '--sarif', 'out/report.sarif'];

  const clean = await cli(call, {}, repo);
  expect(clean.exitCode).toBe(1);
  expect(clean.stdout).toMatch(/^NEEDS_WORK/);
  expect(clean.stdout).not.toContain('Uncommitted');
  expect(clean.stderr).toContain('freezing the change');
  expect(reportSchema.parse(JSON.parse(fs.readFileSync(`${repo}/out/report.json`, 'utf8'))).verdict).toBe('NEEDS_WORK');
  expect(fs.readFileSync(`${repo}/out/report.md`, 'utf8')).toContain('`a.md` is protected');
  expect(JSON.parse(fs.readFileSync(`${repo}/out/report.sarif`, 'utf8')).runs[0].results).toMatchObject([
    { level: 'error', ruleId: 'protected-path' },
    { level: 'warning', ruleId: 'no-test-command' },
  ]);

  writeFiles(repo, { 'a.md': 'a', 'new file.js': '' });
  expect((await cli(call, {}, repo)).stdout).toContain('changes to 2 files were not verified: a.md, new file.js');
  expect((await cli([...call, '--head', 'main'], {}, repo)).stdout).not.toContain('Uncommitted');
});
