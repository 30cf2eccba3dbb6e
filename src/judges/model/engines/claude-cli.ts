import fs from 'node:fs/promises';
import path from 'node:path';
import type { Outcome } from '../../../sandbox/sandbox.ts';
import { supervise } from '../../../sandbox/supervise.ts';
import type { Engine, Question } from '../engine.ts';
import { followClaude } from './claude-events.ts';
import { converse, LONGEST_MS, type Setting } from './cli-conversation.ts';
import { findProgram, networkVariables, pickVariables } from './cli-program.ts';
import { MAX_TOOL_CALLS, SERVER_NAME } from './mcp-tools.ts';

const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];
/** Where Claude Code finds a stored login. It renews that login in place, so a copy would log the operator out. */
const STORED_LOGIN = ['HOME', 'USER', 'CLAUDE_CONFIG_DIR'];
const MAX_CONVERSATION_USD = 5;

const FLAGS = [
  ...['--print', '--verbose', '--output-format', 'stream-json', '--no-session-persistence'],
  ...['--restricted', '--setting-sources', '', '--disable-slash-commands', '--tools', ''],
  ...['--strict-mcp-config', '--mcp-config', '../mcp.json', '--system-prompt-file', '../instructions'],
  ...['--permission-mode', 'dontAsk', '--allowedTools', `mcp__${SERVER_NAME}`],
  ...['--max-turns', String(MAX_TOOL_CALLS + 5), '--max-budget-usd', String(MAX_CONVERSATION_USD)],
];
const SETTINGS = {
  // Otherwise `@path` in a diff attaches that file of this machine.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_MAX_RETRIES: '4',
  MCP_TOOL_TIMEOUT: String(LONGEST_MS),
};

/** Claude Code as a judge, with none of its own tools and none of anyone's customisations. */
export async function openClaudeCli(model: string | undefined, env: NodeJS.ProcessEnv): Promise<Engine> {
  const program = findProgram('claude', '@anthropic-ai/claude-code', env);
  const keys = pickVariables(env, KEYS);
  const secrets = Object.values(keys);
  const argv = [program, ...FLAGS, ...(model ? [`--model=${model}`] : [])];

  async function run(question: Question, { instructions, server, scratch, limits }: Setting): Promise<Outcome> {
    const dir = await scratch.make();
    const tools = { type: 'http', url: server.url, headers: { Authorization: `Bearer ${server.token}` } };
    await Promise.all([
      fs.mkdir(path.join(dir, 'empty')),
      fs.writeFile(path.join(dir, 'mcp.json'), JSON.stringify({ mcpServers: { [SERVER_NAME]: tools } })),
      fs.writeFile(path.join(dir, 'instructions'), instructions),
      fs.writeFile(path.join(dir, 'context'), question.context),
    ]);
    const variables = {
      PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
      HOME: await scratch.make(),
      TMPDIR: await scratch.make(),
      ...(secrets.length > 0 ? keys : pickVariables(env, STORED_LOGIN)),
      ...pickVariables(env, ['ANTHROPIC_BASE_URL']),
      ...networkVariables(env),
      ...SETTINGS,
    };
    const command = 'cd empty && exec "$@" <../context >&3';
    return supervise(['/bin/sh', '-c', command, 'sh', ...argv], dir, variables, { command, ...limits });
  }

  const name = model ? `claude-cli:${model}` : 'claude-cli';
  const remedy = 'Check that claude is up to date and logged in, or set ANTHROPIC_API_KEY. Then run again.';
  return {
    name,
    model: model ?? name,
    contextTokens: 200_000,
    ask: (question) => converse({ name, secrets, remedy, follow: followClaude, run }, question),
  };
}
