import assert from 'node:assert/strict';
import * as z from 'zod';
import { argumentsOf, bearerOf, type Protocol, SIGNATURE } from './protocol.ts';

const id = z.string().optional();
const system = z.strictObject({ role: z.enum(['system', 'developer']), content: z.string() });
const user = z.strictObject({
  role: z.literal('user'),
  content: z.tuple([z.strictObject({ type: z.literal('input_text'), text: z.string() })]),
});
// Nothing is stored, so an item cannot be named by its id alone.
const item = z.union([
  z.looseObject({ type: z.literal('message').optional(), role: z.literal('assistant') }),
  z.strictObject({
    type: z.literal('reasoning'),
    id,
    encrypted_content: z.literal(SIGNATURE),
    summary: z.array(z.any()),
  }),
  z.strictObject({
    type: z.literal('function_call'),
    id,
    call_id: z.string(),
    name: z.string(),
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal('function_call_output'), call_id: z.string(), output: z.string() }),
]);
const tool = z.strictObject({
  type: z.literal('function'),
  name: z.string(),
  description: z.string(),
  parameters: z.looseObject({ type: z.literal('object') }),
  strict: z.literal(false),
});
const shape = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  store: z.literal(false),
  include: z.tuple([z.literal('reasoning.encrypted_content')]).optional(),
  input: z.tuple([system, user], item),
  tools: z.array(tool).optional(),
  tool_choice: z.enum(['auto', 'none']).optional(),
});

/** The Responses API. */
export const openai: Protocol = {
  keyVariable: 'OPENAI_API_KEY',
  urlVariable: 'OPENAI_BASE_URL',
  urlPath: '/v1',
  keyOf: bearerOf,
  read(request, body) {
    assert.equal(request.url, '/v1/responses');
    const { model, input, tools = [], tool_choice } = shape.parse(body);
    const [instructions, context, ...items] = input;
    const calls = items.filter((part) => part.type === 'function_call');
    const results = items.filter((part) => part.type === 'function_call_output');
    assert.deepEqual(
      results.map((result) => result.call_id),
      calls.map((call) => call.call_id),
    );
    return {
      model,
      instructions: instructions.content,
      context: context.content[0].text,
      tools: tool_choice === 'none' ? [] : tools.map(({ name }) => name),
      results: results.map(({ output }) => output),
    };
  },
  write({ id, text, thinking, calls, refused, usage }) {
    const items: [object, ...object[]][] = [];
    if (thinking) items.push([{ type: 'reasoning', id: `rs_${id}`, encrypted_content: SIGNATURE }]);
    const delta = { type: 'response.output_text.delta', item_id: `msg_${id}`, delta: text };
    if (text) items.push([{ type: 'message', id: `msg_${id}` }, delta]);
    for (const [index, { name, input }] of calls.entries()) {
      const ids = { id: `fc_${id}_${index}`, call_id: `call_${id}_${index}` };
      items.push([{ type: 'function_call', ...ids, name, arguments: argumentsOf(input), status: 'completed' }]);
    }
    const counted = {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
    };
    return [
      { type: 'response.created', response: { id: `resp_${id}`, created_at: 1, model: 'fake' } },
      ...items.flatMap(([item, ...deltas], output_index) => [
        { type: 'response.output_item.added', output_index, item },
        ...deltas,
        { type: 'response.output_item.done', output_index, item },
      ]),
      refused
        ? {
            type: 'response.incomplete',
            response: { usage: counted, incomplete_details: { reason: 'content_filter' } },
          }
        : { type: 'response.completed', response: { usage: counted } },
    ];
  },
  error: (_status, message) => ({ error: { message, type: 'server_error', param: null, code: null } }),
};
