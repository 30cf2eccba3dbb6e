import assert from 'node:assert/strict';
import * as z from 'zod';
import { argumentsOf, type Protocol, SIGNATURE } from './protocol.ts';

const cache_control = z.strictObject({ type: z.literal('ephemeral') }).optional();
const text = z.strictObject({ type: z.literal('text'), text: z.string().regex(/\S/), cache_control });
const block = z.discriminatedUnion('type', [
  text,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.literal(SIGNATURE) }),
  z.strictObject({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.looseObject({}) }),
  z.strictObject({ type: z.literal('tool_result'), tool_use_id: z.string(), content: z.string(), cache_control }),
]);
const tool = z.strictObject({
  name: z.string(),
  description: z.string(),
  input_schema: z.looseObject({ type: z.literal('object') }),
  eager_input_streaming: z.boolean().optional(),
});
const shape = z.strictObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  stream: z.literal(true),
  system: z.tuple([text]),
  messages: z.array(z.strictObject({ role: z.enum(['user', 'assistant']), content: z.array(block).min(1) })),
  tools: z.array(tool).optional(),
  tool_choice: z.strictObject({ type: z.enum(['auto', 'none']) }).optional(),
});

export const anthropic: Protocol = {
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  urlPath: '',
  keyOf: (request) => request.headers['x-api-key'],
  read(request, body) {
    assert.equal(request.url, '/v1/messages');
    assert.equal(request.headers['anthropic-version'], '2023-06-01');
    const { model, system, messages, tools, tool_choice } = shape.parse(body);
    const blocks = messages.flatMap(({ content }) => content);
    const calls = blocks.filter((part) => part.type === 'tool_use');
    const results = blocks.filter((part) => part.type === 'tool_result');
    assert.deepEqual(
      results.map((result) => result.tool_use_id),
      calls.map((call) => call.id),
    );
    assert.ok(tools || calls.length === 0, 'tool_use blocks need tools');
    assert.ok([...system, ...blocks].filter((part) => 'cache_control' in part).length <= 4, 'too many cache marks');
    return {
      model,
      instructions: system[0].text,
      context: text.parse(blocks[0]).text,
      tools: tool_choice?.type === 'none' ? [] : (tools ?? []).map(({ name }) => name),
      results: results.map(({ content }) => content),
    };
  },
  write({ id, text, thinking, calls, refused, usage }) {
    const blocks: object[][] = [];
    if (thinking) {
      const signature = { type: 'signature_delta', signature: SIGNATURE };
      blocks.push([{ type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking }, signature]);
    }
    if (text)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ]);
    for (const [index, { name, input }] of calls.entries()) {
      const delta = { type: 'input_json_delta', partial_json: argumentsOf(input) };
      blocks.push([{ type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} }, delta]);
    }
    const counted = { input_tokens: usage.input - usage.cached, cache_read_input_tokens: usage.cached };
    const ending = calls.length > 0 ? 'tool_use' : 'end_turn';
    return [
      { type: 'message_start', message: { id: `msg_${id}`, role: 'assistant', usage: counted } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: refused ? 'refusal' : ending },
        usage: { output_tokens: usage.output },
      },
      { type: 'message_stop' },
    ];
  },
  error: (status, message) => ({
    type: 'error',
    error: { type: status === 529 ? 'overloaded_error' : 'api_error', message },
  }),
};
