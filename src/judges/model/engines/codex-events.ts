import * as z from 'zod';
import type { Question } from '../engine.ts';
import type { Transcript } from './cli-conversation.ts';

const count = z.number().catch(0);
const events = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.literal('agent_message'), text: z.string() }),
  }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: count, cached_input_tokens: count, output_tokens: count }),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

/** Reads the output of `codex exec --json`. */
export function followCodex({ charge }: Pick<Question, 'charge'>): Transcript {
  let lastMessage = '';
  let answer: string | undefined;
  let failure: string | undefined;
  return {
    add(line) {
      const event = events.safeParse(line).data;
      if (event?.type === 'item.completed') lastMessage = event.item.text;
      else if (event?.type === 'turn.failed') failure = event.error.message;
      else if (event?.type === 'turn.completed') {
        const { input_tokens, cached_input_tokens, output_tokens } = event.usage;
        charge({
          inputTokens: input_tokens,
          cachedTokens: cached_input_tokens,
          outputTokens: output_tokens,
          costUsd: null,
        });
        answer = lastMessage;
      }
    },
    end: () => ({ answer, failure }),
  };
}
