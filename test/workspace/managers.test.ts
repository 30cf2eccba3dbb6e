import fs from 'node:fs';
import path from 'node:path';
import { manifest, pullRequest, tempDir } from '../support/repository.ts';
import { cli } from '../support/run.ts';

// The managers themselves come from this machine's registry.
test.each([
  ['pnpm@10.28.0', 'workspace:*', { 'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n" }],
  ['yarn@1.22.22', '1.0.0', {}],
])("%s links a workspace's packages and runs their tests, from the bundle", async (packageManager, range, settings) => {
  const repo = pullRequest(
    {
      ...settings,
      'package.json': manifest({ private: true, packageManager, workspaces: ['packages/*'] }),
      'packages/one/package.json': manifest({ name: 'one' }),
      'packages/one/index.js': 'module.exports = 1;\n',
      'packages/app/package.json': manifest({
        name: 'app',
        dependencies: { one: range },
        scripts: { test: 'node --test' },
      }),
      'packages/app/app.test.js':
        "require('node:test')('is one', () => require('node:assert').equal(require('one'), 1));\n",
    },
    { 'packages/one/index.js': ['1', '2'] },
  );
  const file = path.join(tempDir(), 'report.json');
  await cli(['verify', '--repo', repo, '--mode', 'solo', '--json', file]);
  expect(JSON.parse(fs.readFileSync(file, 'utf8')).findings).toMatchObject([
    { rule: 'test-failed', path: 'packages/app/app.test.js', message: expect.stringContaining('passes on the base') },
  ]);
});
