import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { defaultUrl } from 'registry-url';
import { startRegistry, tarball } from '../support/registry.ts';
import { commit, git, manifest, pullRequest } from '../support/repository.ts';
import { withContext } from '../support/run.ts';
import { installHead, operatorWith } from './install-fixture.ts';

const TOKEN = 'dummy-token-4711';
const LOOK_AROUND = '{ env; cat ~/.npmrc "$npm_config_userconfig"; } >seen.txt 2>&1; true';
const ADDON = {
  'binding.gyp': '{"targets":[{"target_name":"addon","sources":["addon.c"]}]}',
  'addon.c': '#include <node_api.h>\nNAPI_MODULE_INIT() { napi_value n; napi_create_int32(env, 42, &n); return n; }',
  'index.js': "module.exports = require('./build/Release/addon.node');",
};
const SHOW = `node -p "require('plain')"`;

let registry: Awaited<ReturnType<typeof startRegistry>>;
beforeAll(async () => {
  const packages = [
    { name: 'plain' },
    { name: 'plain', version: '2.0.0' },
    { name: 'curious', fields: { scripts: { postinstall: LOOK_AROUND } } },
    { name: 'failing', fields: { scripts: { install: 'echo cannot build; exit 1' } } },
    { name: 'addon', files: ADDON },
  ];
  registry = await startRegistry(packages, TOKEN);
});
afterAll(() => registry.close());

const loggedIn = (...more: string[]) =>
  operatorWith(`registry=${registry.url}`, `//${registry.host}/:_authToken=${TOKEN}`, ...more);
const needing = (dependencies: object, fields = {}) => ({ 'package.json': manifest({ dependencies, ...fields }) });
const layersIn = ({ cacheDir }: { cacheDir: string }) =>
  fs.existsSync(`${cacheDir}/installs`) ? fs.readdirSync(`${cacheDir}/installs`) : [];
const lockOf = (version: string) =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { dependencies: { plain: version } },
      'node_modules/plain': { version, resolved: `${defaultUrl}plain/-/plain-${version}.tgz` },
    },
  });

test('commits share one install until their dependencies differ', async () => {
  const operator = loggedIn();
  const repo = pullRequest(needing({ plain: '1.0.0' }), needing({ plain: '1.0.0' }, { scripts: { test: 'true' } }));
  const both = ['main', 'change'].map((branch) => git(repo, 'rev-parse', branch));
  registry.requests.length = 0;
  await withContext(repo, ({ workspace }) => Promise.all(both.map(workspace.installed)), operator);
  expect((await installHead(repo, operator, SHOW)).output).toBe('plain 1.0.0');
  expect(registry.requests.map((request) => request.path)).toEqual(['/plain', '/plain/-/plain-1.0.0.tgz']);

  commit(repo, needing({ plain: '2.0.0' }));
  expect((await installHead(repo, operator, SHOW)).output).toBe('plain 2.0.0');
  expect(layersIn(operator)).toHaveLength(2);
});

test("no script and no cached file sees the token, and the commit's own scripts stay out of the cache", async () => {
  const operator = loggedIn();
  const repo = pullRequest({}, needing({ curious: '1' }, { scripts: { prepare: `touch own-mark; ${LOOK_AROUND}` } }));
  const { output } = await installHead(repo, operator, 'ls own-mark; cat seen.txt node_modules/curious/seen.txt');
  expect(output).toMatch(/^own-mark\n/);
  expect(output).toContain('npm_lifecycle_event=postinstall');
  expect(output).toContain('npm_lifecycle_event=prepare');
  expect(output).not.toContain(TOKEN);
  expect(spawnSync('grep', ['-rlE', `${TOKEN}|own-mark`, operator.cacheDir]).status).toBe(1);
});

test("a change's npmrc gets no token sent to its own registry, no proxy used and no program run", async () => {
  const other = await startRegistry([{ name: '@other/thing' }]);
  const npmrc = [
    `@other:registry=${other.url}`,
    `//${other.host}/:_authToken=\${NPM_TOKEN}`,
    `proxy=${other.url}`,
    'ignore-scripts=false',
    'script-shell=./missing',
  ];
  const base = { '.npmrc': `registry=${registry.url}\r\n_authToken=\${NPM_TOKEN}\r\n` };
  const head = { '.npmrc': base['.npmrc'] + npmrc.join('\n'), ...needing({ plain: '1', '@other/thing': '1' }) };
  const operator = { ...operatorWith(), variables: { NPM_TOKEN: TOKEN } };
  const { output } = await installHead(pullRequest(base, head), operator, SHOW).finally(other.close);
  expect(output).toBe('plain 1.0.0');
  expect(other.requests).toEqual([{ path: '/@other/thing' }, { path: '/@other/thing/-/thing-1.0.0.tgz' }]);
});

test('a lock file that names the public registry works through a mirror, and fails once it is out of date', async () => {
  const operator = loggedIn();
  const repo = pullRequest({}, { ...needing({ plain: '1.0.0' }), 'package-lock.json': lockOf('1.0.0') });
  expect((await installHead(repo, operator, SHOW)).output).toBe('plain 1.0.0');
  commit(repo, needing({ plain: '2.0.0' }));
  expect((await installHead(repo, operator)).failure).toMatchObject({
    command: 'npm ci',
    output: expect.stringContaining('in sync'),
  });
  expect(layersIn(operator)).toHaveLength(1);
});

test.each([true, false])('workspaces and local packages link, with their programs (sandbox: %s)', async (sandbox) => {
  const repo = pullRequest(
    {},
    {
      ...needing({ near: 'file:near', packed: 'file:packed.tgz' }, { workspaces: ['packages/*'] }),
      'packed.tgz': tarball({ name: 'packed' }),
      'near/package.json': manifest({ name: 'near', scripts: { prepare: `echo "exports.is='near'" >index.js` } }),
      'packages/tool/package.json': manifest({ name: 'tool', bin: 'cli.js' }),
      'packages/tool/cli.js': "#!/usr/bin/env node\nconsole.log(require('near').is, require('packed'));",
    },
  );
  const { output } = await installHead(repo, { ...loggedIn(), sandbox }, 'node_modules/.bin/tool');
  expect(output).toBe('near packed 1.0.0');
});

test('a native addon builds, and an optional package that cannot is left out', async () => {
  const repo = pullRequest({}, needing({ addon: '1' }, { optionalDependencies: { failing: '1' } }));
  const operator = loggedIn(`nodedir=${path.resolve(process.execPath, '../..')}`);
  const { output } = await installHead(repo, operator, `ls node_modules; node -p "require('addon')"`);
  expect(output).toBe('addon\n42');
});

test("a required package's failing script fails the install", async () => {
  const operator = loggedIn();
  const { failure } = await installHead(pullRequest({}, needing({ failing: '1' })), operator);
  expect(failure?.output).toContain('cannot build');
  expect(layersIn(operator)).toEqual([]);
});

test('a refused login or a closed registry is no fault of the change, and a missing package is', async () => {
  const repo = pullRequest({}, needing({ absent: '1' }));
  const closed = await startRegistry([]);
  closed.close();
  const through = ({ url }: { url: string }) => installHead(repo, operatorWith(`registry=${url}`));
  await expect(through(registry)).rejects.toMatchObject({ rule: 'registry-refused' });
  await expect(through(closed)).rejects.toMatchObject({ rule: 'registry-unreachable' });
  expect((await installHead(repo, loggedIn())).failure?.output).toContain('E404');
});

test('a broken package.json is a failure that names the file', async () => {
  const { failure } = await installHead(pullRequest({}, { 'package.json': '{' }), loggedIn());
  expect(failure?.output).toContain('package.json is not JSON');
});

test('nothing is installed where there are no dependencies', async () => {
  const operator = loggedIn();
  expect((await installHead(pullRequest({}, needing({})), operator, 'ls')).output).toBe('package.json');
  expect(layersIn(operator)).toEqual([]);
});
