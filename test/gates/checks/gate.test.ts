import fs from 'node:fs';
import { stringify } from 'yaml';
import { waitUntil } from '../../../src/driver/inside/group.ts';
import { treeFor, withApp } from '../../../src/driver/with-app.ts';
import { checksGate } from '../../../src/gates/checks/gate.ts';
import { runWitness } from '../../../src/proof/witness.ts';
import { replay } from '../../../src/replay.ts';
import { commit, type Files, git, pullRequest, tempDir, writeFiles } from '../../support/repository.ts';
import { cli, operator, withContext } from '../../support/run.ts';
import { POLICY } from '../../support/shop.ts';

const SERVER = `const fs = require('fs');
const notes = fs.existsSync('notes') ? fs.readFileSync('notes', 'utf8').split(',') : [];
const save = () => fs.writeFileSync('notes', notes.join());
process.on('SIGTERM', () => setTimeout(() => { console.log('drained'); save(); process.exit(); }, 100));
require('http').createServer(async (request, response) => {
  if (request.url === '/crash') process.exit(1);
  if (request.url === '/now') return response.end(JSON.stringify({ id: crypto.randomUUID(), at: new Date() }));
  if (request.method === 'POST') { for await (const chunk of request) notes.push(JSON.parse(chunk).text); save(); }
  response.end(JSON.stringify({ notes, version: 1 }));
}).listen(process.env.PORT);`;

const policy = (fields: object): Files => ({ [POLICY]: stringify(fields) });
const statuses = ({ checks }) => Object.fromEntries(checks.map(({ id, status }) => [id, status]));
const effects = ({ observations }) => observations.map(({ rule, effect }) => `${rule} ${effect}`);
const gate = (base: Files, head: Files) => withContext(pullRequest(base, head), checksGate);

async function replayed(witness, repo: string, ref: string) {
  const report = { findings: [{ id: 'x', witness }] } as never;
  return (await replay(report, 'x', repo, ref, { operator: operator() })).standing;
}

test('a command is held to its exit code and output, whatever the base did', async () => {
  const checks = [
    {
      name: 'good',
      run: 'echo a.c > /dev/stdout; test -z "$(git status --porcelain)" && exit 3',
      exit: 3,
      output: 'a.c',
    },
    { name: 'text', run: 'echo abc', output: 'a.c' },
    { name: 'hang', run: 'sleep 60', timeout: 0.2 },
    { name: 'tool', run: 'no-such-program' },
    { name: 'typo', run: 'true', fromBase: 'nowhere/' },
    { name: 'no app', steps: [{ request: '/' }] },
    { name: 'words', criterion: 'It is kind' },
  ];
  expect(statuses(await gate(policy({ checks }), { a: '' }))).toEqual({
    'check:good': 'passed',
    'check:text': 'failed',
    'check:hang': 'failed',
    'check:tool': 'errored',
    'check:typo': 'errored',
    'check:no app': 'errored',
  });
});

test('a change cannot edit its own examiner, and the finding replays', async () => {
  const examiner = '#!/bin/sh\n[ -e exam/skip ] || cmp exam/want answer\n';
  const want = Buffer.from([0, 255, 254]);
  const checks = { name: 'exam', run: 'exam/run', fromBase: 'exam/' };
  const repo = pullRequest({}, {});
  git(repo, 'checkout', '-q', 'main');
  writeFiles(repo, { 'exam/run': examiner });
  fs.chmodSync(`${repo}/exam/run`, 0o755);
  commit(repo, { ...policy({ checks, commands: { build: 'touch exam/skip' } }), 'exam/want': want, answer: want });
  git(repo, 'checkout', '-q', '-B', 'change');
  commit(repo, { 'exam/run': '#!/bin/sh\n', 'exam/skip': '', 'exam/want': 'wrong', answer: 'wrong' });
  const evidence = await withContext(repo, checksGate);
  expect(effects(evidence)).toEqual(['check-failed binding']);
  const witness = evidence.observations[0]?.witness;
  expect([await replayed(witness, repo, 'main'), await replayed(witness, repo, 'change')]).toEqual(['holds', 'fails']);
});

test("an issue's checks get none of the policy's variables, and a malformed block names its line", async () => {
  const block = (yaml: string) => `Intro\n\n\`\`\`pair-verify\n${yaml}\n\`\`\`\n`;
  const text = block('checks: { name: token, run: test -n "$TOKEN" }');
  const repo = pullRequest({ ...policy({ specs: 'SPEC.md', sandbox: { env: 'TOKEN' } }), 'SPEC.md': text }, { a: '' });
  const issues = [
    { name: '#1', text },
    { name: '#2', text: block('checks:\n  - name: x\n    rnu: y') },
    { name: '#3', text: block('broken').replace(/^/gm, '> ') },
  ];
  const evidence = await withContext({ repo, title: 'x', issues }, checksGate, { variables: { TOKEN: 'x' } });
  expect(statuses(evidence)).toEqual({ 'checks:#2': 'errored', 'check:token': 'passed', 'check:token (#1)': 'failed' });
  expect(evidence.observations[0]?.message).toMatch(/#2.*Line 6: unknown key .*Did you mean "run"/);
});

test('private checks show only their names and results', async () => {
  const dir = tempDir();
  const checks = [
    { name: 'one', run: 'sh hush/a.sh', beside: 'hush/', output: 'hush' },
    { name: 'two', run: 'cat hush; false', files: { hush: 'hush' } },
    { name: 'three', run: 'hush-tool' },
  ];
  writeFiles(dir, {
    'checks.yml': stringify({ checks }),
    'hush/a.sh': 'echo hush',
    'bad.yml': '\nchecks:\n - name: x',
  });
  const call = ['verify', '--mode', 'solo', '--repo', pullRequest({}, { a: '' }), '--json', `${dir}/r.json`];
  const { stdout, stderr } = await cli([...call, '--checks', `${dir}/checks.yml`]);
  const json = fs.readFileSync(`${dir}/r.json`, 'utf8');
  expect(statuses(JSON.parse(json))).toMatchObject({
    'check:one': 'passed',
    'check:two': 'failed',
    'check:three': 'errored',
  });
  expect(stdout + stderr + json).not.toContain('hush');
  const wrong = await cli([...call, '--checks', `${dir}/bad.yml`]);
  expect(wrong).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/bad.yml, line 3: .*exactly one of/) });
});

test('steps find an edit that SIGKILL loses, and only real differences are shown', async () => {
  const survives = (restart: string) => [
    { request: 'POST /notes', body: { text: 'kept' } },
    { restart },
    { request: 'GET /notes', output: '["kept"]' },
  ];
  const get = (path: string) => `node -e 'fetch(process.env.APP_URL + "${path}")'`;
  const checks = [
    { name: 'kill', steps: survives('SIGKILL') },
    { name: 'term', steps: survives('SIGTERM') },
    { name: 'crash', steps: [{ run: `${get('/crash')}; ${get('/')}` }] },
  ];
  const app = { start: 'node server.js; true', ready: '/now', requests: ['GET /now', '/notes'] };
  const lossy = SERVER.replace('.text); save();', '.text);').replace('version: 1', 'version: 2');
  const repo = pullRequest({ ...policy({ app, checks }), 'server.js': SERVER }, { 'server.js': lossy });
  const evidence = await withContext(repo, checksGate);
  expect(statuses(evidence)).toEqual({
    app: 'passed',
    'app-requests': 'passed',
    'check:kill': 'failed',
    'check:term': 'passed',
    'check:crash': 'failed',
  });
  const [changed, lost] = evidence.observations;
  expect(changed).toMatchObject({ effect: 'advice', output: expect.stringMatching(/"version":1.*"version":2/s) });
  expect(lost?.message).toContain('at step 3, the answer to GET /notes lacks');
  expect(await replayed(lost?.witness, repo, 'main')).toBe('holds');
});

const preview = (start: string) => ({
  'preview.json': JSON.stringify({ install: 'npm ci && cp a.js b.js', start, port: 4000 }),
});
const served = { ...preview('node b.js'), 'a.js': SERVER };

test.each([
  ['that no longer starts binds', served, { 'a.js': 'boom' }, ['app-broken binding']],
  ['may move along with its preview.json', served, { ...preview('node c.js'), 'a.js': '', 'c.js': SERVER }, []],
  ['of a preview.json that never starts is advice', preview('false'), {}, ['app-unusable advice']],
  [
    'of the policy that never starts is unverified',
    policy({ app: { start: 'false' } }),
    {},
    ['app-unusable unverified'],
  ],
])('an app %s', async (_, base, head, expected) => {
  expect(effects(await gate(base, head))).toEqual(expected);
});

test("a model's witness that names APP_URL gets the app, and replays", async () => {
  const repo = pullRequest(served, { 'a.js': ['version: 1', 'version: 2'] });
  const script = "import assert from 'assert'; assert.equal((await (await fetch(process.argv[2])).json()).version, 1);";
  const witness = await withContext(repo, async (context) => {
    const asked = withApp(context.frozen.app, {
      files: { 'w.mjs': script },
      command: 'node w.mjs $APP_URL',
      timeout: 60,
    });
    const { tree } = await treeFor(context, context.frozen.head, asked);
    expect((await runWitness(tree, asked)).standing).toBe('fails');
    return asked;
  });
  expect(await replayed(witness, repo, 'main')).toBe('holds');
  commit(repo, { 'a.js': "require('assert').fail()" });
  expect(await replayed(witness, repo, 'change')).toBe('unrunnable');
});

test('a check that fails only once is advice, and without the sandbox the app still ends', async () => {
  const dir = tempDir();
  const run = `echo $APP_PID > ${dir}/pid; [ -e ${dir}/seen ] || { touch ${dir}/seen; false; }`;
  const base = {
    ...policy({ app: { start: 'node a.js' }, checks: { name: 'once', steps: [{ run }] } }),
    'a.js': SERVER,
  };
  const issues = [{ name: '#1', text: '```pair-verify\nchecks: { name: foreign, run: "true" }\n```' }];
  const evidence = await withContext({ repo: pullRequest(base, {}), title: 'x', issues }, checksGate, {
    sandbox: false,
  });
  expect(effects(evidence)).toEqual(['flaky advice']);
  expect(statuses(evidence)).toEqual({ app: 'passed', 'check:once': 'passed', 'check:foreign': 'skipped' });
  const pid = Number(fs.readFileSync(`${dir}/pid`, 'utf8'));
  expect(await waitUntil(() => !fs.existsSync(`/proc/${pid}/cwd`), 10)).toBe(true);
});
