import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { messageOf } from '../../../errors.ts';
import type { Question } from '../engine.ts';

/** The name under which a CLI knows our server. */
export const SERVER_NAME = 'judge';
export const MAX_TOOL_CALLS = 60;
/** How many refused calls a model gets to take the hint. */
const GRACE_CALLS = 20;
const NO_MORE = 'The budget for tools is spent. Call no more of them, and give your answer now.';

export interface ToolServer {
  url: string;
  /** For the header `Authorization: Bearer`. */
  token: string;
  /** Fires when the model keeps calling tools after it was told to answer. */
  overrun: AbortSignal;
  close(): void;
}

function isSame(given: string, expected: string): boolean {
  const [left, right] = [Buffer.from(given), Buffer.from(expected)];
  return left.length === right.length && timingSafeEqual(left, right);
}

/** Serves one question's tools over MCP, on loopback, to whoever holds the token. */
export async function serveTools({ tools, isSpent }: Pick<Question, 'tools' | 'isSpent'>): Promise<ToolServer> {
  const token = randomBytes(24).toString('hex');
  const overrun = new AbortController();
  const listed = tools.map(({ name, description, input }) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: 'input' }),
    annotations: { readOnlyHint: true },
    // Claude Code moves a longer result to a file, which the model could not read.
    _meta: { 'anthropic/maxResultSizeChars': 500_000 },
  }));
  let [calls, refusals] = [0, 0];

  async function call(name: string, input: unknown): Promise<string> {
    if (++calls > MAX_TOOL_CALLS || isSpent()) {
      if (++refusals > GRACE_CALLS) overrun.abort();
      return NO_MORE;
    }
    const tool = tools.find((candidate) => candidate.name === name);
    return tool ? tool.run(input).catch(messageOf) : `There is no tool named ${name}.`;
  }

  /** Without sessions, the SDK wants a server and a transport for each request. */
  async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const mcp = new Server({ name: SERVER_NAME, version: '1' }, { capabilities: { tools: {} } });
    mcp.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listed }));
    mcp.setRequestHandler(CallToolRequestSchema, async ({ params }) => ({
      content: [{ type: 'text', text: await call(params.name, params.arguments ?? {}) }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.once('close', () => void mcp.close());
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  }

  const server = http.createServer((request, response) => {
    if (!isSame(request.headers.authorization ?? '', `Bearer ${token}`)) response.writeHead(401).end();
    else if (request.method !== 'POST') response.writeHead(405).end();
    else answer(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    token,
    overrun: overrun.signal,
    close: () => server.close().closeAllConnections(),
  };
}
