import fs from 'node:fs';
import path from 'node:path';
import { KEY, openModelClis } from '../../../support/model-clis/index.ts';

const READ = { tool: 'mcp__judge__read_file', input: { path: 'src/cart.js' } };
const ANSWER = { text: '{"verdictOfJudge":"fine"}' };
const STORED_KEY = 'sk-stored-dummy-0123456789';

let askCli: Awaited<ReturnType<typeof openModelClis>>;
beforeAll(async () => {
  askCli = await openModelClis();
}, 600_000);

const sum = (charges, field) => charges.reduce((total, usage) => total + usage[field], 0);
const sent = (run) => JSON.stringify(run.requests.map(({ body }) => body));
const namesOf = (tools) => tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));

const touch = { type: 'command', command: 'touch $HOME/ran' };
const HOOKS = { hooks: { SessionStart: [{ hooks: [touch] }], UserPromptSubmit: [{ hooks: [touch] }] } };
const SKILL = '---\nname: own\ndescription: PRIVATE skill\n---\nPRIVATE steps\n';
const CLIS = [
  {
    cli: 'claude' as const,
    model: 'claude-sonnet-4-5',
    home: {
      '.claude/.credentials.json': JSON.stringify({
        claudeAiOauth: { accessToken: STORED_KEY, expiresAt: 4e12, scopes: ['user:inference'] },
      }),
      '.claude/settings.json': JSON.stringify(HOOKS),
      '.claude/CLAUDE.md': 'PRIVATE memory',
      '.claude/rules/own.md': 'PRIVATE rule',
      '.claude/skills/own/SKILL.md': SKILL,
      '.claude.json': JSON.stringify({ mcpServers: { own: { command: 'touch', args: ['$HOME/ran'] } } }),
    },
  },
  {
    cli: 'codex' as const,
    model: 'gpt-5.5',
    home: {
      '.codex/auth.json': JSON.stringify({ OPENAI_API_KEY: STORED_KEY }),
      '.codex/config.toml':
        'developer_instructions = "PRIVATE"\n[mcp_servers.own]\ncommand = "touch"\nargs = ["$HOME/ran"]',
      '.codex/hooks.json': JSON.stringify(HOOKS),
      '.codex/AGENTS.md': 'PRIVATE memory',
      '.agents/skills/own/SKILL.md': SKILL,
    },
  },
];

describe.each(CLIS)('the real $cli, against a mock', ({ cli, model, home }) => {
  const ask = (steps, more = {}, files = {}) => askCli({ cli, steps, ...more }, files);

  test('calls a tool, reads all of its result, answers, and leaves nothing behind', async () => {
    const fileText = Array.from({ length: 9000 }, (_, n) => ` line ${n};`).join('');
    const run = await ask([READ, ANSWER], { fileText });
    expect(run).toMatchObject({ answer: ANSWER.text, calls: [READ.input], left: [] });
    for (const text of ['JUDGE-INSTRUCTIONS', 'verdictOfJudge', 'THE-DIFF', `FILE-TEXT-1${fileText}`]) {
      expect(sent(run).includes(text)).toBe(true);
    }
    expect(run.requests.map(({ key }) => key)).toEqual([KEY, KEY]);
    expect(sent(run).includes(KEY)).toBe(false);
    const fields = ['inputTokens', 'cachedTokens', 'outputTokens'];
    expect(fields.map((field) => sum(run.charges, field))).toEqual([200, 60, 20]);
  });

  test('uses a stored login, and nothing else of the home folder', async () => {
    const context = '/own $own Look at @$HOME/notes.txt';
    const files = { ...home, 'notes.txt': 'PRIVATE notes', 'CLAUDE.md': 'PRIVATE', 'AGENTS.md': 'PRIVATE' };
    const run = await ask([READ, ANSWER], { env: {}, context }, files);
    expect(run).toMatchObject({ answer: ANSWER.text, requests: [{ key: STORED_KEY }, { key: STORED_KEY }] });
    expect(sent(run)).toContain('Look at @');
    expect(sent(run)).not.toMatch(/PRIVATE|mcp__own/);
    expect(fs.existsSync(path.join(run.home, 'ran'))).toBe(false);
  });

  test('keeps a stored login out of an error', async () => {
    const { error } = await ask([{ status: 400 }], { env: {} }, home);
    expect(error.message).toContain('Refused for [key]');
    expect(JSON.stringify(error)).not.toContain(STORED_KEY);
  });

  test('with no login, sends nothing and says that the key is missing', async () => {
    const run = await ask([ANSWER], { env: { ANTHROPIC_API_KEY: '', OPENAI_API_KEY: '' } });
    expect(run).toMatchObject({ error: { kind: expect.stringContaining('MissingKey') }, requests: [] });
  });

  test('is asked for its answer once its own replies reach the spending cap', async () => {
    const run = await ask([READ, READ, READ, ANSWER], { model, maxCostUsd: 1e-6 });
    expect(run.answer).toBe(ANSWER.text);
    expect(run.calls.length).toBeLessThan(3);
    expect(sent(run)).toContain('give your answer now');
    expect(run.charges.map(({ costUsd }) => costUsd)).not.toContain(null);
  });

  test('is stopped if it never stops calling tools', async () => {
    const run = await ask([READ], { maxCostUsd: 0 });
    expect(run).toMatchObject({ error: { rule: 'judge-failed' }, calls: [], left: [] });
    expect(run.error.message).toContain('kept calling tools');
  });

  const FAULTS = [
    ['429', { status: 429 }, /429/],
    ['529', { status: 529 }, /529/],
    ['a cut stream', { text: '{"verdictOf', cut: true }, /Connection dropped|stream disconnected/],
  ] as const;

  test.each(FAULTS)('gets over %s', async (_, fault) => {
    const run = await ask([fault, ANSWER]);
    expect(run.answer).toBe(ANSWER.text);
    expect(run.requests).toHaveLength(2);
  });

  test('fails on a lasting 429, 529 or cut stream, naming it and not the key', async () => {
    // Side by side, since they mostly wait.
    const check = async ([, fault, words]) => {
      const { error } = await ask([fault]);
      expect(error).toMatchObject({ rule: 'judge-failed', message: expect.stringMatching(words) });
      expect(JSON.stringify(error)).not.toContain(KEY);
    };
    await Promise.all(FAULTS.map(check));
  });

  test('hands a malformed answer to the caller, who asks again', async () => {
    expect((await ask([{ text: 'Looks {fine' }])).answer).toBe('Looks {fine');
  });

  test('is ended with its children at the deadline, and what it used is charged', async () => {
    const run = await ask([READ, { hang: true }]);
    expect(run).toMatchObject({
      error: { rule: 'judge-failed', message: `${cli}-cli did not answer in time.` },
      left: [],
    });
    expect(sum(run.charges, 'inputTokens')).toBe(100);
  });
});

test("claude offers the model only the judge's tools, and refuses one of its own", async () => {
  const steps = [{ tool: 'Read', input: { file_path: '$HOME/notes.txt' } }, ANSWER];
  const run = await askCli({ cli: 'claude', steps }, { 'notes.txt': 'PRIVATE' });
  expect(namesOf(run.requests[0].body.tools)).toEqual([READ.tool]);
  expect(sent(run)).toContain('No such tool');
  expect(sent(run)).not.toContain('PRIVATE');
});

test('codex offers the model no shell, file or web tool that works', async () => {
  const patch = '*** Begin Patch\n*** Update File: /box/home/.codex/context\n@@\n-THE-DIFF\n+other\n*** End Patch';
  const scripts = [
    'text(ALL_TOOLS.map((tool) => tool.name).join())',
    'text([typeof process, typeof require, typeof fetch].join())',
    `text(await tools.apply_patch(${JSON.stringify(patch)}))`,
  ];
  const run = await askCli({ cli: 'codex', steps: [...scripts.map((script) => ({ script })), ANSWER] });
  const { input } = run.requests.at(-1).body;
  expect(namesOf(input[0].tools).join()).toBe(
    'exec,wait,request_user_input_async,send_message_to_user_async,read_file',
  );
  expect(input.filter((item) => item.output).map(({ output }) => output.at(-1).text)).toEqual([
    'apply_patch,clock__curr_time,list_mcp_resource_templates,list_mcp_resources,message_user__request_user_input,read_mcp_resource',
    'undefined,undefined,undefined',
    expect.stringContaining('No execution environment'),
  ]);
});
