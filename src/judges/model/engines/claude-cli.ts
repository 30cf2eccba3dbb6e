import fs from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import type { Outcome } from '../../../sandbox/sandbox.ts';
import { supervise } from '../../../sandbox/supervise.ts';
import type { Engine, Question } from '../engine.ts';
import { lookUp } from './catalogue.ts';
import { followClaude } from './claude-events.ts';
import { converse, LONGEST_MS, type Setting, TOOL_OUTPUT_TOKENS } from './cli-conversation.ts';
import { findProgram, loginFileOf, networkVariables, pickVariables } from './cli-program.ts';
import { MAX_TOOL_CALLS, SERVER_NAME } from './mcp-tools.ts';
import { MissingKey, readContextTokens, readKey, readUrl } from './settings.ts';

const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];
/** Where Claude Code finds a stored login. It renews that login in place, so a copy would log the operator out. */
const STORED_LOGIN = ['HOME', 'USER', 'CLAUDE_CONFIG_DIR'];
const MAX_CONVERSATION_USD = 10;

/** `--safe-mode` is missing on purpose: it also turns off the server of `--mcp-config`. */
const FLAGS = [
  ...['--print', '--verbose', '--output-format', 'stream-json', '--no-session-persistence'],
  ...['--restricted', '--setting-sources', '', '--disable-slash-commands', '--tools', ''],
  ...['--settings', '{"disableAllHooks":true}', '--system-prompt-file', '../instructions'],
  ...['--strict-mcp-config', '--mcp-config', '../mcp.json'],
  ...['--permission-mode', 'dontAsk', '--allowedTools', `mcp__${SERVER_NAME}`],
  ...['--max-turns', String(MAX_TOOL_CALLS + 5), '--max-budget-usd', String(MAX_CONVERSATION_USD)],
];
const SETTINGS = {
  PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
  // Otherwise `@path` in a diff attaches that file of this machine.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_MAX_RETRIES: '4',
  ENABLE_TOOL_SEARCH: 'false',
  MAX_MCP_OUTPUT_TOKENS: String(TOOL_OUTPUT_TOKENS),
  MCP_TOOL_TIMEOUT: String(LONGEST_MS),
};

/** A login may be in a file or in the system's keychain, so Claude Code is asked. Any other fault shows when it runs. */
async function isLoggedOut(program: string, login: Record<string, string>): Promise<boolean> {
  if (!login.HOME && !login.CLAUDE_CONFIG_DIR) return true;
  const options = { cwd: '/', env: { ...SETTINGS, ...login }, extendEnv: false, reject: false, timeout: 30_000 };
  const { stdout } = await execa(program, ['auth', 'status', '--json'], { ...options, stdin: 'ignore' });
  return /"loggedIn":\s*false/.test(stdout);
}

/** Claude Code as a judge, with none of its own tools and none of anyone's customisations. */
export async function openClaudeCli(model: string | undefined, env: NodeJS.ProcessEnv): Promise<Engine> {
  const name = model ? `claude-cli:${model}` : 'claude-cli';
  const program = findProgram('claude', '@anthropic-ai/claude-code', env);
  const url = readUrl(env, 'ANTHROPIC_BASE_URL');
  const keys = KEYS.flatMap((variable) => readKey(env, variable, name) ?? []);
  const login = pickVariables(env, keys.length > 0 ? KEYS : STORED_LOGIN);
  if (keys.length === 0 && (await isLoggedOut(program, login))) {
    throw new MissingKey(`${name} has no login. Set ANTHROPIC_API_KEY, or run: claude auth login`);
  }
  const argv = [program, ...FLAGS, ...(model ? [`--model=${model}`] : [])];

  async function run(question: Question, { instructions, server, dir, scratch, limits }: Setting): Promise<Outcome> {
    const tools = { type: 'http', url: server.url, headers: { Authorization: `Bearer ${server.token}` } };
    await Promise.all([
      fs.mkdir(path.join(dir, 'empty')),
      fs.writeFile(path.join(dir, 'mcp.json'), JSON.stringify({ mcpServers: { [SERVER_NAME]: tools } })),
      fs.writeFile(path.join(dir, 'instructions'), instructions),
      fs.writeFile(path.join(dir, 'context'), question.context),
    ]);
    const variables = {
      HOME: await scratch.make(),
      TMPDIR: await scratch.make(),
      ...login,
      ...(url && { ANTHROPIC_BASE_URL: url }),
      ...networkVariables(env),
      ...SETTINGS,
    };
    const command = 'cd empty && exec "$@" <../context >&3';
    return supervise(['/bin/sh', '-c', command, 'sh', ...argv], dir, variables, { command, ...limits });
  }

  const loginFile = loginFileOf(login.CLAUDE_CONFIG_DIR, login.HOME, '.claude/.credentials.json');
  const remedy = 'Run again. If it lasts, check the login or ANTHROPIC_API_KEY, and the version of claude.';
  return {
    name,
    model: model ? lookUp('anthropic', { model, url: '' }).model : name,
    contextTokens: readContextTokens(env) ?? 200_000,
    ask: (question) => converse({ name, keys, loginFile, remedy, follow: followClaude, run }, question),
  };
}
