// Runs one test file in jest-circus, and follows its events.
import { fromRoot } from '../hook/record.ts';
import { type Agent, installAgent } from './agent.ts';

interface Block {
  name: string;
  mode?: string;
  parent?: Block;
  /** Only a `describe` has them. */
  children?: Block[];
  errors: unknown[];
  timeout?: number;
  concurrent?: boolean;
}

type Handler = (
  event: { name: string; test?: Block },
  state: { rootDescribeBlock: Block; testTimeout: number },
) => unknown;

interface Environment {
  global: typeof globalThis;
  handleTestEvent?: Handler;
}

interface Expect {
  state?: { snapshotState?: { clear(): void } };
}

type Given = [globalConfig: unknown, config: unknown, environment: Environment, runtime: unknown, file: string];

type Framework = (...given: Given) => Promise<unknown>;

function nameOf({ name, parent }: Block): string {
  return parent?.parent ? `${nameOf(parent)} > ${name}` : name;
}

/** Drops the tests that have nothing to try, so that the hooks of their suites do not run either. */
function prune(block: Block, agent: Agent): boolean {
  if (!block.children) return agent.wants(nameOf(block));
  block.children = block.children.filter((child) => prune(child, agent));
  return block.children.length > 0;
}

function follow(agent: Agent, file: string, host: typeof globalThis): Handler {
  let hasExited = false;
  // A mutant that ends the process would cost a new start of jest.
  if (agent.visit) {
    host.process.exit = () => {
      hasExited = true;
      throw new Error('A mutant made this code end the process.');
    };
  }
  return ({ name, test }, state) => {
    if (name === 'run_start' && agent.visit?.trials) prune(state.rootDescribeBlock, agent);
    if (!test) return;
    if (name === 'test_start' && !agent.wants(nameOf(test))) test.mode = 'skip';
    // What tests run side by side cannot be told apart, so it counts as outside them.
    else if (name === 'test_start' && !test.concurrent) {
      if (agent.visit) test.timeout = Math.min(test.timeout ?? state.testTimeout, agent.visit.testTimeoutMs);
      agent.begin(nameOf(test), file);
    }
    if (name !== 'test_done') return;
    if (test.concurrent) agent.begin(nameOf(test), file);
    agent.end(test.errors.length === 0 && !hasExited);
    hasExited = false;
    if (!agent.visit?.trials) return;
    // Snapshots are numbered within a test, so the count must start again.
    (Reflect.get(host, Symbol.for('$$jest-matchers-object')) as Expect | undefined)?.state?.snapshotState?.clear();
    const siblings = test.parent?.children ?? [];
    if (agent.wants(nameOf(test))) siblings.splice(siblings.indexOf(test) + 1, 0, { ...test, errors: [] });
    // Formatting a failure costs more than most tests do.
    test.errors = [];
  };
}

export async function run(circus: Framework & { default?: Framework }, given: Given): Promise<unknown> {
  const [, , environment, , path] = given;
  const agent = installAgent(fromRoot(path), environment.global);
  const [theirs, ours] = [environment.handleTestEvent, follow(agent, fromRoot(path), environment.global)];
  environment.handleTestEvent = async (event, state) => {
    await theirs?.call(environment, event, state);
    // Jest's own handlers have by now added the failures of snapshots and of `expect.assertions`.
    ours(event, state);
  };
  try {
    return await (circus.default ?? circus)(...given);
  } finally {
    agent.close();
    delete process.env.PAIR_VERIFY_UNIT;
  }
}
