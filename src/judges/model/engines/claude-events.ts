import * as z from 'zod';
import type { Question, Usage } from '../engine.ts';
import type { Transcript } from './cli-conversation.ts';
import { SERVER_NAME } from './mcp-tools.ts';

const count = z.number().catch(0);
const tokens = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
});
type Tokens = z.infer<typeof tokens>;

const events = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), tools: z.array(z.string()) }),
  z.object({ type: z.literal('assistant'), message: z.object({ id: z.string(), usage: tokens }) }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
    usage: tokens,
    total_cost_usd: z.number().nullable().catch(null),
  }),
]);

function usageOf(used: Tokens, costUsd: number | null): Usage {
  return {
    inputTokens: used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
    cachedTokens: used.cache_read_input_tokens,
    outputTokens: used.output_tokens,
    costUsd,
  };
}

/** Reads the output of `claude --output-format stream-json`. */
export function followClaude({ tools, charge }: Pick<Question, 'tools' | 'charge'>): Transcript {
  /** A reply comes once for each of its blocks. These count only if the run ends before its totals. */
  const replies = new Map<string, Tokens>();
  let answer: string | undefined;
  let failure: string | undefined;
  return {
    add(line) {
      const event = events.safeParse(line).data;
      if (event?.type === 'system') {
        // Claude Code carries on without a server that it could not reach or may not use.
        const missing = tools.find(({ name }) => !event.tools.includes(`mcp__${SERVER_NAME}__${name}`));
        if (missing) failure = `it did not load the judge's tool ${missing.name}.`;
      } else if (event?.type === 'assistant') {
        replies.set(event.message.id, event.message.usage);
      } else if (event?.type === 'result') {
        replies.clear();
        charge(usageOf(event.usage, event.total_cost_usd));
        if (event.is_error) failure ??= event.result || event.errors?.join(' ') || event.subtype;
        else answer = event.result ?? '';
      }
    },
    end() {
      for (const used of replies.values()) charge(usageOf(used, null));
      return { answer, failure };
    },
  };
}
