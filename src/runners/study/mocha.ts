import type { EventEmitter } from 'node:events';
import { fromRoot } from '../hook/record.ts';
import { type Agent, installAgent } from './agent.ts';
import { noteLaunch } from './notes.ts';

export interface StudiedTest {
  file?: string;
  state?: string;
  fullTitle(): string;
  clone(): StudiedTest;
}

export interface StudiedSuite {
  suites: StudiedSuite[];
  tests: StudiedTest[];
}

function nameOf(test: StudiedTest): string {
  return `${fromRoot(test.file)} > ${test.fullTitle()}`;
}

/** All files of a mocha run share their modules, so the run is one unit. */
export function openMochaUnit(): Agent {
  const unit = `mocha ${fromRoot(process.cwd())} ${process.argv.slice(2).join(' ')}`;
  noteLaunch();
  const agent = installAgent(unit);
  process.on('exit', agent.close);
  return agent;
}

/** Mocha copies a suite's tests, and takes the next from the copy once the last one's hooks have ended. */
function queueOf(tests: StudiedTest[], agent: Agent): StudiedTest[] {
  const queue = [...tests];
  let last: StudiedTest | undefined;
  queue.shift = () => {
    // A test with no state was skipped, or is about to be retried.
    if (last?.state === 'passed' || last?.state === 'failed') {
      agent.end(last.state === 'passed');
      if (agent.visit?.trials) queue.unshift(last.clone());
    }
    do last = Array.prototype.shift.call(queue);
    while (last && !agent.wants(nameOf(last)));
    if (last) agent.begin(nameOf(last), fromRoot(last.file));
    return last;
  };
  return queue;
}

function prune(suite: StudiedSuite, agent: Agent): boolean {
  suite.suites = suite.suites.filter((inner) => prune(inner, agent));
  suite.tests = suite.tests.filter((test) => agent.wants(nameOf(test)));
  return suite.suites.length + suite.tests.length > 0;
}

export function studyMocha(runner: EventEmitter & { suite: StudiedSuite }, agent: Agent): void {
  if (agent.visit?.trials) prune(runner.suite, agent);
  const steer = ({ tests }: StudiedSuite): unknown =>
    Object.defineProperty(tests, 'slice', { value: () => queueOf(tests, agent), configurable: true });
  steer(runner.suite);
  runner.on('suite', steer);
  // A hook that fails ends its suite, and the test that it ran for.
  runner.on('fail', ({ type }: { type: string }) => type === 'hook' && agent.end(false));
}
