import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Question } from '../engine.ts';
import { parseLine, type Transcript } from './cli-conversation.ts';
import { openMeter } from './cli-meter.ts';

const count = z.number().catch(0);
const usage = z
  .object({ input_tokens: count, cached_input_tokens: count, cache_write_input_tokens: count, output_tokens: count })
  .transform((used) => ({
    input: used.input_tokens,
    cacheRead: used.cached_input_tokens,
    cacheWrite: used.cache_write_input_tokens,
    output: used.output_tokens,
  }));

const events = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.literal('agent_message'), text: z.string() }),
  }),
  z.object({ type: z.literal('turn.completed'), usage }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

const REPLY = 'token_usage_record';
const reply = z.object({ type: z.literal(REPLY), payload: z.object({ model: z.string(), usage }) });

/** Only Codex's session file names the model and counts each reply. */
function recordedReplies(codexHome: string): z.infer<typeof reply>[] {
  const sessions = path.join(codexHome, 'sessions');
  const files = fs.existsSync(sessions) ? fs.readdirSync(sessions, { recursive: true, encoding: 'utf8' }) : [];
  const file = files.find((name) => name.endsWith('.jsonl'));
  const lines = file ? fs.readFileSync(path.join(sessions, file), 'utf8').split('\n') : [];
  return lines.filter((line) => line.includes(REPLY)).flatMap((line) => parseLine(line, reply) ?? []);
}

/** Reads the output of `codex exec --json`. */
export function followCodex({ charge }: Pick<Question, 'charge'>, codexHome: string): Transcript {
  const meter = openMeter('openai', charge);
  let metered = 0;
  let lastMessage = '';
  let answer: string | undefined;
  let failure: string | undefined;

  function meterReplies(): void {
    if (answer !== undefined) return;
    for (const { payload } of recordedReplies(codexHome).slice(metered)) {
      meter.reply(payload.model, payload.usage);
      metered++;
    }
  }

  return {
    add(line) {
      meterReplies();
      const event = parseLine(line, events);
      if (event?.type === 'item.completed') lastMessage = event.item.text;
      else if (event?.type === 'turn.failed') failure = event.error.message;
      else if (event?.type === 'turn.completed') {
        meter.total(event.usage, null);
        answer = lastMessage;
      }
    },
    end() {
      meterReplies();
      meter.close();
      return { answer, failure };
    },
  };
}
