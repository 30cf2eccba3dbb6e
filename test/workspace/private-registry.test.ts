import { spawnSync } from 'node:child_process';
import { startRegistry } from '../support/registry.ts';
import { manifest, pullRequest } from '../support/repository.ts';
import { withContext } from '../support/run.ts';
import { installHead, operatorWith } from './install-fixture.ts';

const TOKEN = 'dummy-token-0815';
const POSTINSTALL = '{ echo built; env; cat ~/.npmrc ~/.yarnrc.yml "$npm_config_userconfig"; } >seen.txt 2>&1; true';

const MANAGERS = [
  { pinned: 'pnpm@10', traps: { '.pnpmfile.cjs': 'if (/settings/.test(process.env.HOME)) process.exit(7);' } },
  { pinned: 'yarn@1.22.22', traps: {} },
  { pinned: 'yarn@4.9.1', traps: {} },
];

// The managers themselves come from this machine's registry, and the packages from a private one.
test.each(MANAGERS)(
  '$pinned installs a workspace and runs its scripts offline',
  async ({ pinned, traps }) => {
    const registry = await startRegistry(
      [{ name: '@private/lib', fields: { scripts: { postinstall: POSTINSTALL } } }],
      TOKEN,
    );
    const root = { packageManager: pinned, private: true, workspaces: ['packages/*'] };
    const scripts = { postinstall: 'echo own >own.txt', test: 'tool && cat own.txt' };
    const repo = pullRequest(
      {
        '.npmrc': `@private:registry=${registry.url}\n//${registry.host}/:_authToken=\${NPM_TOKEN}\n`,
        'pnpm-workspace.yaml':
          'packages: [packages/*]\nlinkWorkspacePackages: true\nonlyBuiltDependencies: ["@private/lib"]\n',
        'package.json': manifest(root),
        'packages/app/package.json': manifest({ name: 'app', dependencies: { tool: '1.0.0' }, scripts }),
        'packages/tool/package.json': manifest({
          name: 'tool',
          bin: 'cli.js',
          dependencies: { '@private/lib': '1.0.0' },
        }),
        'packages/tool/cli.js': `#!/usr/bin/env node\nconsole.log(require('fs').readFileSync(require.resolve('@private/lib/seen.txt'), 'utf8'));`,
      },
      traps,
    );
    const operator = { cacheDir: operatorWith().cacheDir, variables: { NPM_TOKEN: TOKEN } };
    const command = await withContext(repo, async ({ workspace }) => workspace.commands.test?.run, operator);
    const { failure, output } = await installHead(repo, operator, command).finally(registry.close);
    expect(failure).toBeUndefined();
    expect(output).toMatch(/^built$[\s\S]*^own$/m);
    expect(output).not.toContain(TOKEN);
    expect(spawnSync('grep', ['-rl', TOKEN, operator.cacheDir]).status).toBe(1);
  },
  120_000,
);
