import type { Witness } from '../report/schema.ts';
import { limitHit } from '../sandbox/limits/notice.ts';
import type { Outcome } from '../sandbox/sandbox.ts';
import type { Tree } from '../workspace/tree.ts';

/** `unrunnable`: it failed, but not by an assertion, as after a typo or a missing import. */
export type Standing = 'holds' | 'fails' | 'unrunnable';

export interface WitnessRun {
  standing: Standing;
  output: string;
  timedOut: boolean;
  /** How it failed, in a few lines. */
  summary: string;
}

/** How the common test tools of JavaScript, Python, Java, Go and Rust report a failed assertion, as against quoting one. */
const FAILED_ASSERTION =
  /^[^\n'"`]{0,80}\bAssertion(Failed)?Error\b|^\s*(code|name): '(ERR_ASSERTION|AssertionError)'|^\s*(Error: )?expect\([\w.()]{0,30}\)\.|^\s*--- FAIL: |^assertion .{0,40}failed|^E {3,}assert /m;

/** The folder of the witnesses that the prober writes. */
export const WITNESS_DIR = '.pair-verify-witness';

/** The module that the witness itself asks for is not there, so nothing was learnt of its behaviour. */
const SUBJECT_GONE =
  /Cannot find .{0,1000}(imported from |\n.{0,20}Require stack:\n.{0,20}- ).{0,1000}\.pair-verify-witness/;
const ANY_ERROR = /^\s*(\w*Error\b|error: )/m;

export function standingOf({ exitCode, timedOut, output }: Outcome, generated = false): Standing {
  if (exitCode === 0) return 'holds';
  // Node ends with 1 after a failed test or import.
  if (generated && exitCode === 1 && !SUBJECT_GONE.test(output)) return 'fails';
  return timedOut || FAILED_ASSERTION.test(output) ? 'fails' : 'unrunnable';
}

function assertionIn(output: string): string {
  const at = output.search(FAILED_ASSERTION.test(output) ? FAILED_ASSERTION : ANY_ERROR);
  const start = output.lastIndexOf('\n', at) + 1;
  const [message = ''] = output.slice(start, start + 400).split(/\n\s+at /);
  return message.replace(/\n\s*\n/g, '\n').trim();
}

export async function runWitness(tree: Tree, witness: Witness, signal?: AbortSignal): Promise<WitnessRun> {
  const { files, command, timeout } = witness;
  const result = await tree.run({ files, command, timeoutMs: timeout * 1000, services: true, signal });
  const { output, timedOut } = result;
  const limit = limitHit(result);
  const cutShort = limit ? `it is stopped at ${limit}` : `it does not end within ${timeout} s`;
  const summary = timedOut ? cutShort : assertionIn(output);
  const standing = result.setupFailed ? 'unrunnable' : standingOf(result, witness.generated);
  return { standing, output, timedOut, summary };
}

/** Rule 3: the witness fails on this tree twice, each time in a fresh copy. Otherwise, the run that did not. */
export async function failTwice(tree: Tree, witness: Witness, signal?: AbortSignal): Promise<WitnessRun> {
  const first = await runWitness(tree, witness, signal);
  return first.standing === 'fails' ? runWitness(tree, witness, signal) : first;
}

/** A regression is proven when its witness holds on the base and fails on the head twice. */
export async function provesRegression(
  base: Tree,
  head: Tree,
  witness: Witness,
  signal?: AbortSignal,
): Promise<boolean> {
  const [before, after] = await Promise.all([runWitness(base, witness, signal), failTwice(head, witness, signal)]);
  return before.standing === 'holds' && after.standing === 'fails';
}
