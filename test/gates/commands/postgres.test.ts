import fs from 'node:fs';
import { verify } from '../../../src/verify.ts';
import { manifest, pullRequest } from '../../support/repository.ts';
import { operator } from '../../support/run.ts';
import { brief, POLICY } from '../../support/shop.ts';

const workspace = {
  'package.json': manifest({ private: true, workspaces: ['packages/*'] }),
  'packages/text/package.json': manifest({ name: 'text', scripts: { test: 'node --test' } }),
  'packages/text/text.test.mjs':
    "import assert from 'node:assert';\nimport test from 'node:test';\ntest('trims', () => assert.equal(' a'.trim(), 'a'));\n",
  'packages/store/package.json': manifest({ name: 'store', scripts: { test: 'node --test' } }),
  'packages/store/migrations/001.sql': 'create table users (name text);\n',
  'packages/store/store.test.mjs': `import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';

const psql = (...args) => execFileSync('psql', ['-h', 'localhost', '-qAt', '-v', 'ON_ERROR_STOP=1', ...args], { encoding: 'utf8' });

test('stores a user', () => {
  for (const name of fs.readdirSync('migrations')) psql('-f', 'migrations/' + name);
  assert.equal(psql('-c', "insert into users (name) values ('a') returning name").trim(), 'a');
});
`,
};
const migration = (sql: string) => ({ 'packages/store/migrations/002.sql': sql });
const good = migration('alter table users add column age int;\n');
const faulty = migration('alter table users add column age int not null;\n');
const solo = (base, head) => verify({ repo: pullRequest(base, head) }, { operator: operator(), mode: 'solo' });

// CI installs PostgreSQL, so there the test cannot be skipped.
const withPostgres = process.env.CI || fs.existsSync('/usr/lib/postgresql') ? test : test.skip;

withPostgres(
  'a workspace that needs PostgreSQL is BLOCKED until the policy has the lines that the report gives',
  async () => {
    const blocked = await solo(workspace, good);
    expect(brief(blocked)).toEqual(['BLOCKED', 'missing-service']);
    const served = { ...workspace, [POLICY]: blocked.findings[0].remedy.split('\n').slice(1).join('\n') };
    expect(brief(await solo(served, faulty))).toEqual(['NEEDS_WORK', 'test-failed']);
    expect(brief(await solo(served, good))).toEqual(['PASS']);
  },
);
