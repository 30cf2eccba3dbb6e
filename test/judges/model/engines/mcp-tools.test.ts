import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as z from 'zod';
import { MAX_TOOL_CALLS, serveTools } from '../../../../src/judges/model/engines/mcp-tools.ts';

const tools = [
  { name: 'echo', description: 'Echoes.', input: z.object({}), run: async (input) => JSON.stringify(input) },
  { name: 'broken', description: 'Throws.', input: z.object({}), run: () => Promise.reject(new Error('No luck.')) },
];

let server: Awaited<ReturnType<typeof serveTools>>;
beforeEach(async () => {
  server = await serveTools({ tools, isSpent: () => false });
});
afterEach(() => server.close());

async function connect(token: string) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
  return async (name: string) => JSON.stringify((await client.callTool({ name, arguments: {} })).content);
}

test('refuses a client without the token', async () => {
  for (const token of ['', '0'.repeat(server.token.length)]) {
    await expect(connect(token)).rejects.toMatchObject({ code: 401 });
  }
});

test('an unknown tool and one that throws come back as text', async () => {
  const call = await connect(server.token);
  expect(await call('other')).toContain('no tool named other');
  expect(await call('broken')).toContain('No luck.');
});

test('the call after the last allowed one asks for the answer', async () => {
  const call = await connect(server.token);
  for (let n = 0; n < MAX_TOOL_CALLS; n++) expect(await call('echo')).toContain('"text":"{}"');
  expect(await call('echo')).toContain('give your answer now');
  expect(server.overrun.aborted).toBe(false);
});
