import * as z from 'zod';
import type { Question } from '../engine.ts';
import { parseLine, type Transcript } from './cli-conversation.ts';
import { openMeter } from './cli-meter.ts';
import { SERVER_NAME } from './mcp-tools.ts';

const count = z.number().catch(0);
const usage = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .transform((used) => ({
    input: used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
    cacheRead: used.cache_read_input_tokens,
    cacheWrite: used.cache_creation_input_tokens,
    output: used.output_tokens,
  }));

const events = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), tools: z.array(z.string()) }),
  z.object({ type: z.literal('assistant'), message: z.object({ id: z.string(), model: z.string(), usage }) }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
    usage,
    total_cost_usd: z.number().nullable().catch(null),
  }),
]);

/** Reads the output of `claude --output-format stream-json`. */
export function followClaude({ tools, charge }: Pick<Question, 'tools' | 'charge'>): Transcript {
  const meter = openMeter('anthropic', charge);
  /** A reply comes once for each of its blocks. */
  const seen = new Set<string>();
  let answer: string | undefined;
  let failure: string | undefined;
  return {
    add(line) {
      const event = parseLine(line, events);
      if (event?.type === 'system') {
        // Claude Code carries on without a server that it could not reach or may not use.
        const missing = tools.find(({ name }) => !event.tools.includes(`mcp__${SERVER_NAME}__${name}`));
        if (missing) failure = `it did not load the judge's tool ${missing.name}.`;
      } else if (event?.type === 'assistant' && !seen.has(event.message.id)) {
        seen.add(event.message.id);
        meter.reply(event.message.model, event.message.usage);
      } else if (event?.type === 'result') {
        meter.total(event.usage, event.total_cost_usd);
        if (event.is_error) failure ??= event.result || event.errors?.join(' ') || event.subtype;
        else answer = event.result ?? '';
      }
    },
    end() {
      meter.close();
      return { answer, failure };
    },
  };
}
