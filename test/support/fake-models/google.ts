import assert from 'node:assert/strict';
import * as z from 'zod';
import { type Protocol, SIGNATURE } from './protocol.ts';

const id = z.string().optional();
const text = z.strictObject({ text: z.string(), thought: z.boolean().optional() });
const part = z.union([
  text,
  z.strictObject({
    functionCall: z.strictObject({ id, name: z.string(), args: z.looseObject({}) }),
    thoughtSignature: z.literal(SIGNATURE),
  }),
  z.strictObject({
    functionResponse: z.strictObject({ id, name: z.string(), response: z.looseObject({ content: z.string() }) }),
  }),
]);
const declaration = z.strictObject({
  name: z.string(),
  description: z.string(),
  parameters: z.strictObject({ type: z.literal('object'), properties: z.any(), required: z.any() }).optional(),
  parametersJsonSchema: z.looseObject({ type: z.literal('object') }).optional(),
});
const shape = z.strictObject({
  generationConfig: z.strictObject({}),
  systemInstruction: z.strictObject({ parts: z.tuple([text]) }),
  contents: z.array(z.strictObject({ role: z.enum(['user', 'model']), parts: z.array(part).min(1) })),
  tools: z.tuple([z.strictObject({ functionDeclarations: z.array(declaration) })]).optional(),
  toolConfig: z.strictObject({ functionCallingConfig: z.strictObject({ mode: z.enum(['AUTO', 'NONE']) }) }).optional(),
});

export const google: Protocol = {
  keyVariable: 'GEMINI_API_KEY',
  urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  urlPath: '',
  keyOf: (request) => request.headers['x-goog-api-key'],
  read(request, body) {
    const model = request.url?.match(/^\/v1beta\/models\/(.+):streamGenerateContent\?alt=sse$/)?.[1];
    assert.ok(model, `no such path: ${request.url}`);
    const { systemInstruction, contents, tools, toolConfig } = shape.parse(body);
    const parts = contents.flatMap((content) => content.parts);
    const calls = parts.flatMap((part) => ('functionCall' in part ? [part.functionCall] : []));
    const results = parts.flatMap((part) => ('functionResponse' in part ? [part.functionResponse] : []));
    assert.deepEqual(
      results.map(({ name }) => name),
      calls.map(({ name }) => name),
    );
    const offered = toolConfig?.functionCallingConfig.mode === 'NONE' ? [] : (tools?.[0].functionDeclarations ?? []);
    return {
      model,
      instructions: systemInstruction.parts[0].text,
      context: text.parse(parts[0]).text,
      tools: offered.map(({ name }) => name),
      results: results.map(({ response }) => response.content),
    };
  },
  write({ text, thinking, calls, refused, usage }) {
    const parts = [
      ...(thinking ? [{ text: thinking, thought: true }] : []),
      ...(text ? [{ text }] : []),
      ...calls.map(({ name, input }) => ({ functionCall: { name, args: input }, thoughtSignature: SIGNATURE })),
    ];
    const usageMetadata = {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
    };
    return [
      ...parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })),
      { candidates: [{ finishReason: refused ? 'SAFETY' : 'STOP' }], usageMetadata },
    ];
  },
  error: (code, message) => ({ error: { code, message, status: 'UNAVAILABLE' } }),
};
