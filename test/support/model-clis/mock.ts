import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** One reply of the scripted model. `script` is JavaScript for Codex's `exec` tool. */
export interface Step {
  text?: string;
  tool?: string;
  input?: object;
  script?: string;
  status?: number;
  /** Drop the connection halfway through the stream. */
  cut?: boolean;
  hang?: boolean;
}

function anthropicEvents(step: Step, id: string, model: string) {
  const usage = { input_tokens: 70, cache_read_input_tokens: 30, output_tokens: 1 };
  const [block, delta] = step.tool
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: step.tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: step.text },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: step.tool ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 10 },
    },
    { type: 'message_stop' },
  ];
}

function openaiEvents(step: Step, id: string) {
  const [, server, name] = step.tool?.split('__') ?? [];
  const call = { call_id: `call_${id}` };
  let item: object = { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: step.text }] };
  if (step.script) item = { ...call, type: 'custom_tool_call', name: 'exec', input: step.script };
  if (step.tool) {
    item = { ...call, type: 'function_call', namespace: `mcp__${server}`, name, arguments: JSON.stringify(step.input) };
  }
  const usage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 30 },
    output_tokens: 10,
    total_tokens: 110,
  };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { id, usage } },
  ];
}

/** Speaks Anthropic's Messages and OpenAI's Responses protocols. The last step repeats. Each reply uses 100 + 10 tokens. */
export async function startMock(steps: Step[], onHang: () => void) {
  const requests: { key: string; body: object }[] = [];
  const server = http.createServer(async (request, response) => {
    const route = request.url?.split('?')[0];
    if (request.method !== 'POST' || (route !== '/v1/messages' && route !== '/v1/responses')) {
      return void response.writeHead(404).end();
    }
    const key = String(request.headers['x-api-key'] ?? request.headers.authorization).replace('Bearer ', '');
    const body = (await json(request)) as { model: string; stream?: boolean };
    const step = steps[Math.min(requests.length, steps.length - 1)] as Step;
    const id = String(requests.push({ key, body }));
    if (step.hang) return onHang();
    if (step.status) {
      const error = { type: step.status === 529 ? 'overloaded_error' : 'api_error', message: `Refused for ${key}` };
      response.writeHead(step.status, { 'content-type': 'application/json', 'retry-after': '0' });
      return void response.end(JSON.stringify({ type: 'error', error }));
    }
    if (!body.stream) {
      // Claude Code asks again without streaming when a stream breaks.
      const content = [{ type: 'text', text: step.text }];
      const usage = { input_tokens: 100, output_tokens: 10 };
      const message = {
        id,
        type: 'message',
        role: 'assistant',
        model: body.model,
        content,
        stop_reason: 'end_turn',
        usage,
      };
      if (step.cut) return void response.destroy();
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
    }
    const events = route === '/v1/messages' ? anthropicEvents(step, id, body.model) : openaiEvents(step, id);
    const frames = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (step.cut) response.write(frames.slice(0, Math.ceil(frames.length / 2)).join(''), () => response.destroy());
    else response.end(frames.join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}
