// Called by a setup file, in the worker that runs one test file.
import { fromRoot } from '../hook/record.ts';
import { type Agent, installAgent } from './agent.ts';

interface Task {
  name: string;
  mode: string;
  file?: Task;
  tasks?: Task[];
  fails?: boolean;
  concurrent?: boolean;
  retry?: unknown;
  repeats?: unknown;
  result?: { state: string; errors?: unknown[] };
}

type Hook = (run: () => void) => void;

/**
 * Vitest compares a counter with `repeats` before each run of a test and after the last, once every hook has ended.
 * No hook comes at that point in all versions, so the comparison itself asks the agent.
 */
function steer(test: Task, name: string, file: string, agent: Agent): void {
  const isWarm = Boolean(agent.visit?.trials);
  let runs = 0;
  function runsAgain(): boolean {
    if (runs > 0) agent.end((test.result?.state === 'fail') === Boolean(test.fails));
    if (test.result && (isWarm || runs === 0)) Object.assign(test.result, { state: 'pass', errors: undefined });
    if ((runs > 0 && !isWarm) || !agent.wants(name)) return false;
    runs += 1;
    if (test.result) test.result.state = 'run';
    agent.begin(name, file);
    return true;
  }
  if (isWarm) test.retry = 0;
  test.repeats = { valueOf: () => (runsAgain() ? Number.POSITIVE_INFINITY : -1) };
}

/** Whether anything in the task is to run. */
function prepare(task: Task, titles: string[], file: string, agent: Agent): boolean {
  const name = titles.join(' > ');
  const children = task.tasks?.filter((child) => prepare(child, [...titles, child.name], file, agent));
  const isWanted = children ? children.length > 0 : agent.wants(name);
  task.concurrent = false;
  if (!children) steer(task, name, file, agent);
  if (!isWanted && titles.length > 0 && agent.visit?.trials) task.mode = 'skip';
  return isWanted;
}

export function follow(host: typeof globalThis, beforeAll: Hook, afterAll: Hook): void {
  const worker: { filepath: string; current: Task } = Reflect.get(host, '__vitest_worker__');
  const file = fromRoot(worker.filepath);
  const agent = installAgent(file, host);
  beforeAll(() => void prepare(worker.current.file ?? worker.current, [], file, agent));
  afterAll(() => agent.close());
}
