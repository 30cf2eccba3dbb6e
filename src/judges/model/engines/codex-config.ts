import { LONGEST_MS, TOOL_OUTPUT_TOKENS } from './cli-conversation.ts';
import { SERVER_NAME, type ToolServer } from './mcp-tools.ts';

const FEATURES_OFF = `shell_tool unified_exec shell_snapshot view_image image_generation browser_use computer_use
  apps plugins hooks memories goals sleep_tool tool_suggest multi_agent unbounded_connection_retries daemon_auto_start`;

const LOCK_DOWN = {
  approval_policy: 'never',
  sandbox_mode: 'read-only',
  web_search: 'disabled',
  tool_output_token_limit: TOOL_OUTPUT_TOKENS,
  // Otherwise the model has to search for our tools before it can call them.
  'features.code_mode.direct_only_tool_namespaces': [`mcp__${SERVER_NAME}`],
  project_doc_max_bytes: 0,
  check_for_update_on_startup: false,
  'analytics.enabled': false,
  'shell_environment_policy.inherit': 'core',
  'agents.enabled': false,
  'skills.bundled.enabled': false,
  'skills.include_instructions': false,
  ...Object.fromEntries(FEATURES_OFF.split(/\s+/).map((feature) => [`features.${feature}`, false])),
};

function under(table: string, settings: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [`${table}.${key}`, value]));
}

function endpoint(url: string): Record<string, unknown> {
  const provider = { name: 'operator', base_url: url, requires_openai_auth: true };
  return { model_provider: 'operator', ...under('model_providers.operator', provider) };
}

/** The whole of Codex's `config.toml` for one conversation. */
export function codexConfig(instructions: string, server: ToolServer, model?: string, baseUrl?: string): string {
  const settings = {
    ...LOCK_DOWN,
    developer_instructions: instructions,
    ...(model ? { model } : {}),
    ...(baseUrl ? endpoint(baseUrl) : {}),
    ...under(`mcp_servers.${SERVER_NAME}`, {
      url: server.url,
      'http_headers.Authorization': `Bearer ${server.token}`,
      required: true,
      default_tools_approval_mode: 'approve',
      tool_timeout_sec: LONGEST_MS / 1000,
    }),
  };
  // JSON's strings, numbers and booleans are TOML's too.
  return Object.entries(settings)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('');
}
