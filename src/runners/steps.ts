import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Found, Records } from './read-records.ts';
import { isTap, parseTap } from './tap.ts';

type Steps = Records['steps'];
type Reports = Map<string, string>;

function outputOf(id: string, reports: Reports): string {
  return reports.get(`step-${id}`) ?? '';
}

/** Steps that did their work themselves, and not by starting other scripts. */
function leaves(steps: Steps): NonNullable<ReturnType<Steps['get']>>[] {
  const parents = new Set([...steps.values()].map(({ parent }) => parent));
  return [...steps.values()].filter(({ id }) => !parents.has(id));
}

/** TAP that was printed by steps which gave no results in another way. Undefined if there is none. */
export function readTapSteps({ steps, results, runners }: Records, reports: Reports): Found[] | undefined {
  const answered = new Set(results.map(({ step }) => step));
  const outputs = leaves(steps)
    .filter(({ id }) => !answered.has(id) && !runners.get(id)?.has('node:test'))
    .map((step) => ({ ...step, output: stripVTControlCharacters(outputOf(step.id, reports)) }))
    .filter(({ output }) => isTap(output));
  if (outputs.length === 0) return undefined;
  return outputs.flatMap(({ id, dir, output }) =>
    parseTap(output).map((result) => ({
      ...result,
      step: id,
      ...(result.file ? { file: path.posix.join(dir, result.file) } : { name: inFolder(dir, result.name) }),
    })),
  );
}

function inFolder(dir: string, name: string): string {
  return dir && name ? `${dir}: ${name}` : name;
}

/**
 * A result for each step that gave none of its own, or that failed though none of its tests did, as on a coverage
 * threshold. A run of one step needs none: its exit code and output are the run's.
 */
export function stepResults(steps: Steps, results: Found[], reports: Reports): Found[] {
  const working = leaves(steps);
  const answered = new Set(results.map(({ step }) => step));
  const explained = new Set(results.filter(({ status }) => status === 'failed').map(({ step }) => step));
  // A report file does not say which step wrote it, so its failures are put down to the last step that failed.
  if (explained.has('')) explained.add(working.findLast(({ exitCode }) => exitCode)?.id);
  for (const { parent, exitCode } of steps.values()) {
    answered.add(parent);
    if (exitCode !== 0) explained.add(parent);
  }
  if (working.length < 2) return [];
  return [...steps.values()].flatMap(({ id, dir, command, exitCode, tolerated }): Found[] => {
    if (exitCode === undefined || tolerated || (exitCode === 0 ? answered : explained).has(id)) return [];
    const step = { kind: 'step', file: '', name: inFolder(dir, command) } as const;
    if (exitCode === 0) return [{ ...step, status: 'passed' }];
    return [{ ...step, status: 'failed', message: outputOf(id, reports) || `It exited with code ${exitCode}.` }];
  });
}
