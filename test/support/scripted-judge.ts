import type { Engine, Question } from '../../src/judges/model/engine.ts';

type Task = 'review' | 'repair' | 'examine' | 'claims';
type Reply = object | string | ((question: Question) => unknown);

export const UPHELD = { reason: 'Callers rely on it.', legitimate: true, unintended: true };

function taskOf({ schema }: Question): Task {
  if ('findings' in schema.shape) return 'review';
  if ('claims' in schema.shape) return 'claims';
  return 'witness' in schema.shape ? 'repair' : 'examine';
}

/** An engine that says what it is told to. It tests plumbing, and shows nothing about review quality. */
export function scriptedJudge(name: string, script: Partial<Record<Task, Reply>> = {}, fields: Partial<Engine> = {}) {
  const asked: (Question & { task: Task })[] = [];
  const replies = {
    review: { clauses: [], findings: [] },
    repair: { witness: null },
    examine: UPHELD,
    claims: { claims: [] },
    ...script,
  };
  async function ask(question: Question) {
    const task = taskOf(question);
    asked.push({ ...question, task });
    question.charge({ inputTokens: 100, cachedTokens: 0, outputTokens: 10, costUsd: 0.5 });
    const given = replies[task];
    const reply = typeof given === 'function' ? await given(question) : given;
    if (typeof reply === 'string') return reply;
    // The same ruling goes to every finding of a cross-examination.
    return JSON.stringify(
      task === 'examine' ? { rulings: question.context.match(/^# Finding/gm)?.map(() => reply) } : reply,
    );
  }
  return {
    name,
    model: name,
    contextTokens: 100_000,
    ask,
    asked,
    tasks: () => asked.map(({ task }) => task),
    ...fields,
  };
}
