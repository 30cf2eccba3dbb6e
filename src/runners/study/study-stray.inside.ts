// Loaded by instrumented code that finds no agent: in a child process, a worker, or under an unknown runner.
import { type Agent, openAgent } from './agent.ts';
import { WHOLE_COMMAND } from './protocol.ts';

export function open(): Agent {
  return openAgent(process.env.PAIR_VERIFY_UNIT ?? WHOLE_COMMAND);
}
