import type {
  JSONSchema7,
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3ToolCall,
  LanguageModelV3ToolResultPart,
} from '@ai-sdk/provider';
import * as z from 'zod';
import { Unverifiable } from '../../../errors.ts';
import type { Question, Tool } from '../engine.ts';
import type { Reply } from './reply.ts';

export const MAX_TOOL_STEPS = 24;
const MAX_CALLS_IN_A_STEP = 16;
/** Code takes three to four bytes a token. */
const BYTES_A_TOKEN = 3;
/** With less room than this, another round of tools could show nothing useful. */
const LEAST_ROOM_TOKENS = 1000;
const LAST_CALL = '\n\n[No more tools can be called. Give your answer now.]';

function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_A_TOKEN);
}

/** The schema goes as text: providers differ in which schemas they enforce, and in whether they do beside tools. */
function opening({ instructions, context, schema }: Question): LanguageModelV3Message[] {
  const form = `Your answer is one JSON value of this schema, with no other text:\n${JSON.stringify(z.toJSONSchema(schema))}`;
  return [
    { role: 'system', content: `${instructions}\n\n${form}` },
    { role: 'user', content: [{ type: 'text', text: context }] },
  ];
}

function declare({ name, description, input }: Tool): LanguageModelV3FunctionTool {
  const inputSchema = z.toJSONSchema(input, { io: 'input', target: 'draft-7' }) as JSONSchema7;
  return { type: 'function', name, description, inputSchema };
}

function inputOf(call: LanguageModelV3ToolCall): object | undefined {
  try {
    return z.looseObject({}).parse(JSON.parse(call.input.trim() || '{}'));
  } catch {
    return undefined;
  }
}

async function runCall(call: LanguageModelV3ToolCall, position: number, tools: Tool[]): Promise<string> {
  if (position >= MAX_CALLS_IN_A_STEP) return `Not run: make at most ${MAX_CALLS_IN_A_STEP} calls at once.`;
  const tool = tools.find(({ name }) => name === call.toolName);
  if (!tool) return `There is no such tool. Use one of: ${tools.map(({ name }) => name).join(', ')}.`;
  const input = inputOf(call);
  return input ? (await tool.run(input)) || '(nothing)' : 'The input was not a JSON object.';
}

/** Cuts the longest results, and says so, until all fit in `tokens`. */
function fit(results: string[], tokens: number): string[] {
  const sizes = results.map((result) => Buffer.byteLength(result)).sort((a, b) => a - b);
  let left = Math.max(0, tokens * BYTES_A_TOKEN);
  let share = 0;
  for (const [index, size] of sizes.entries()) {
    share = Math.floor(left / (sizes.length - index));
    if (size > share) break;
    left -= size;
  }
  return results.map((result) => {
    const bytes = Buffer.from(result);
    return bytes.length <= share ? result : `${bytes.subarray(0, share)}\n[Cut here: the context is full.]`;
  });
}

function turnOf({ parts }: Reply): LanguageModelV3Message {
  // Anthropic refuses blank text, but Google may hang a signature on it.
  const kept = parts.filter((part) => part.type !== 'text' || part.text.trim() || part.providerOptions);
  const content = kept.map((part) => {
    if (part.type !== 'tool-call') return part;
    const { type, toolCallId, toolName, providerMetadata } = part;
    return { type, toolCallId, toolName, input: inputOf(part) ?? {}, providerOptions: providerMetadata };
  });
  return { role: 'assistant', content };
}

function resultOf({ toolCallId, toolName }: LanguageModelV3ToolCall, value: string): LanguageModelV3ToolResultPart {
  return { type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } };
}

/** Lets the model call tools until it answers, or until steps, money or `promptTokens` run out and it has to. */
export async function converse(
  question: Question,
  promptTokens: number,
  send: (call: LanguageModelV3CallOptions) => Promise<Reply>,
): Promise<string> {
  const prompt = opening(question);
  const tools = question.tools.map(declare);
  let used = estimateTokens([prompt, tools]);
  const mustAnswer = (step: number): boolean =>
    step >= MAX_TOOL_STEPS || promptTokens - used < LEAST_ROOM_TOKENS || question.isSpent();
  // Some servers would drop part of the prompt without a word. The margin allows for an estimate that is too high.
  if (used > 2 * promptTokens) {
    const cause = `The question takes about ${used} tokens, and the model has room for ${promptTokens}.`;
    throw new Unverifiable('judge-failed', cause, 'Choose a larger model, or correct PAIR_VERIFY_CONTEXT_TOKENS.');
  }

  let isLast = tools.length === 0 || mustAnswer(0);
  for (let step = 1; ; step++) {
    // Earlier calls in the prompt need their tools declared, even where no more are allowed.
    const offer = isLast && step === 1 ? {} : { tools, toolChoice: { type: isLast ? 'none' : 'auto' } as const };
    const reply = await send({ prompt, ...offer });
    const calls = reply.parts.filter((part) => part.type === 'tool-call');
    if (isLast || calls.length === 0)
      return reply.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');

    const turn = turnOf(reply);
    const { inputTokens, outputTokens } = reply.usage;
    used = (inputTokens.total || used) + (outputTokens.total || estimateTokens(turn));
    const whole = await Promise.all(calls.map((call, position) => runCall(call, position, question.tools)));
    const results = fit(whole, promptTokens - used);
    used += estimateTokens(results);
    isLast = mustAnswer(step);
    // Some servers refuse a user's message straight after a tool's, so the notice goes with the last result.
    if (isLast) results.push(`${results.pop()}${LAST_CALL}`);
    prompt.push(turn, { role: 'tool', content: calls.map((call, index) => resultOf(call, results[index] ?? '')) });
  }
}
