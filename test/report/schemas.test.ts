import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tempDir } from '../support/repository.ts';

test('the published schemas are current; `node scripts/schemas.js` rewrites them', () => {
  const dir = tempDir();
  execFileSync(process.execPath, ['scripts/schemas.js', dir]);
  for (const name of ['report.schema.json', 'policy.schema.json']) {
    expect(fs.readFileSync(`schemas/${name}`, 'utf8')).toBe(fs.readFileSync(`${dir}/${name}`, 'utf8'));
  }
});
