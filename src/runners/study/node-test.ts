import { fromRoot } from '../hook/record.ts';
import { installAgent } from './agent.ts';
import { noteLaunch } from './notes.ts';

/**
 * Node reports a test only some time after it ran, so sites are put down to the file. A process costs it so little that
 * each mutant gets its own. Gives the function to call with each result.
 */
export function studyNodeTest(entry: string): (name: string, passed: boolean) => void {
  const file = fromRoot(entry);
  noteLaunch();
  const agent = installAgent(file);
  process.on('exit', agent.close);
  return (name, passed) => {
    agent.begin(name, file);
    agent.end(passed);
    if (!agent.wants(name)) process.exit(1);
  };
}
