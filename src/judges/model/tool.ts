import * as z from 'zod';
import { maskSecrets } from '../../secrets/secrets.ts';
import type { Tool } from './engine.ts';

export const MAX_TOOL_CHARS = 24_000;

/** A tool whose input is checked, and whose answer is masked. */
export function defineTool<Input extends z.ZodObject>(
  name: string,
  description: string,
  input: Input,
  answer: (input: z.infer<Input>) => Promise<string>,
): Tool {
  async function run(given: unknown): Promise<string> {
    const parsed = input.safeParse(given);
    return maskSecrets(parsed.success ? await answer(parsed.data) : `Wrong input.\n${z.prettifyError(parsed.error)}`);
  }
  return { name, description, input, run };
}

/** Cuts masked text only: half a secret would no longer be recognised. */
export function clip(line: string, maxChars: number): string {
  return line.length > maxChars ? `${line.slice(0, maxChars)} [${line.length - maxChars} more characters cut]` : line;
}

/** As many of the lines as one answer holds. `more` words the remark on the rest. */
export function firstLines(lines: string[], more: (shown: number) => string, total = lines.length): string {
  let text = '';
  let shown = 0;
  for (const line of lines) {
    if (text.length + line.length > MAX_TOOL_CHARS) break;
    text += line;
    shown++;
  }
  return shown < total ? `${text}[Cut: ${more(shown)}]\n` : text;
}
