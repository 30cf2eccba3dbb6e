import type * as z from 'zod';
import type { Context } from '../../context.ts';
import { Unverifiable } from '../../errors.ts';
import { parseAnswer } from './answers.ts';
import { renderContext, type Sections } from './briefing.ts';
import type { Seat } from './panel.ts';
import type { Task } from './tasks.ts';
import { judgeTools } from './tools.ts';

const REMEDY =
  'Run again, or choose another engine. To go on with the built-in judges instead, add to the policy:\nmodels:\n  onFailure: built-in';
const MAX_ECHOED = 20_000;

async function converse(context: Context, seat: Seat, task: Task<z.ZodObject>, sections: Sections): Promise<string> {
  const { frozen, workspace } = context;
  const { timeout } = frozen.policy.models;
  const deadline = AbortSignal.timeout(timeout * 1000);
  const question = {
    ...task,
    context: await renderContext(sections),
    tools: judgeTools(context),
    trees: async () => ({ base: await workspace.source(frozen.base), head: await workspace.source(frozen.head) }),
    charge: seat.charge,
    isSpent: seat.isSpent,
    signal: AbortSignal.any([context.signal, deadline]),
  };
  try {
    return await seat.during(() => seat.engine.ask(question));
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new Unverifiable('judge-failed', `${seat.engine.name} did not answer within ${timeout} s.`, REMEDY);
  }
}

/** One fresh conversation. A reply that cannot be read is asked for once more; a second one is the judge's failure. */
export async function ask<Schema extends z.ZodObject>(
  context: Context,
  seat: Seat,
  task: Task<Schema>,
  sections: Sections,
): Promise<z.infer<Schema>> {
  const reply = await converse(context, seat, task, sections);
  const first = parseAnswer(reply, task.schema);
  if ('answer' in first) return first.answer;
  const instructions = `${task.instructions}\nYour last reply could not be read. The section \`rejected\` says why. Answer again, with only the JSON object.\n`;
  const rejected = `The reply was rejected because ${first.problem}\n\n${reply.slice(0, MAX_ECHOED)}`;
  const second = parseAnswer(
    await converse(context, seat, { ...task, instructions }, { ...sections, rejected }),
    task.schema,
  );
  if ('answer' in second) return second.answer;
  throw new Unverifiable(
    'judge-failed',
    `${seat.engine.name} twice gave a reply that could not be read.`,
    REMEDY,
    second.problem,
  );
}
