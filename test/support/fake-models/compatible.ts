import assert from 'node:assert/strict';
import * as z from 'zod';
import { argumentsOf, bearerOf, type Protocol } from './protocol.ts';

const type = z.literal('function');
const call = z.strictObject({
  id: z.string(),
  type,
  function: z.strictObject({ name: z.string(), arguments: z.string() }),
});
const later = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('assistant'),
    content: z.string().nullable(),
    reasoning_content: z.string().optional(),
    tool_calls: z.array(call),
  }),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
]);
const opening = (role: string) => z.strictObject({ role: z.literal(role), content: z.string() });
const declaration = z.strictObject({
  name: z.string(),
  description: z.string(),
  parameters: z.looseObject({ type: z.literal('object') }),
});
const shape = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.literal(true) }),
  messages: z.tuple([opening('system'), opening('user')], later),
  tools: z
    .array(z.strictObject({ type, function: declaration }))
    .min(1)
    .optional(),
  tool_choice: z.enum(['auto', 'none']).optional(),
});

/** Chat Completions. Like some local servers, it pays no heed to `tool_choice`. */
export const compatible: Protocol = {
  keyVariable: 'PAIR_VERIFY_COMPATIBLE_KEY',
  urlVariable: 'PAIR_VERIFY_COMPATIBLE_URL',
  urlPath: '/v1',
  keyOf: bearerOf,
  read(request, body) {
    assert.equal(request.url, '/v1/chat/completions');
    const { model, messages, tools = [] } = shape.parse(body);
    const [system, user, ...rest] = messages;
    const calls = rest.flatMap((message) => (message.role === 'assistant' ? message.tool_calls : []));
    const results = rest.filter((message) => message.role === 'tool');
    assert.deepEqual(
      results.map((result) => result.tool_call_id),
      calls.map(({ id }) => id),
    );
    return {
      model,
      instructions: system.content,
      context: user.content,
      tools: tools.map((tool) => tool.function.name),
      results: results.map(({ content }) => content),
    };
  },
  write({ id, text, thinking, calls, refused, usage }) {
    const deltas = [
      { role: 'assistant', reasoning_content: thinking },
      { content: text },
      ...calls.map(({ name, input }, index) => ({
        tool_calls: [
          { index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: argumentsOf(input) } },
        ],
      })),
    ];
    const counted = {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
    };
    const ending = calls.length > 0 ? 'tool_calls' : 'stop';
    return [
      ...deltas.map((delta) => ({ id, choices: [{ index: 0, delta }] })),
      { id, choices: [{ index: 0, delta: {}, finish_reason: refused ? 'content_filter' : ending }], usage: counted },
    ];
  },
  error: (_status, message) => ({ error: { message } }),
};
