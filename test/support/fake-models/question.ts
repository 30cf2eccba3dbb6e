import * as z from 'zod';
import type { Question, Tool, Usage } from '../../../src/judges/model/engine.ts';

/** A small question with one tool, which records what the engine did with it. */
export function sampleQuestion(changes: Partial<Question> = {}, read = (path: string) => `text of ${path}`) {
  const charges: Usage[] = [];
  const reads: string[] = [];
  const input = z.object({ path: z.string(), from: z.int().optional() });
  const tool: Tool = {
    name: 'read',
    description: 'Reads a file.',
    input,
    async run(given) {
      const { path } = input.parse(given);
      reads.push(path);
      return read(path);
    },
  };
  const question: Question = {
    instructions: 'Judge the change.',
    context: 'The diff: größe',
    schema: z.object({ sound: z.boolean() }),
    tools: [tool],
    trees: async () => ({ base: '/trees/base', head: '/trees/head' }),
    charge: (usage) => void charges.push(usage),
    isSpent: () => false,
    signal: new AbortController().signal,
    ...changes,
  };
  return { question, charges, reads };
}
