import { note } from './notes.ts';
import type { TrialOutcome } from './protocol.ts';

/** Decides, run after run of a test, which mutant is on. */
export interface Trials {
  wants(name: string): boolean;
  /** The mutant for this run, or none for a control. */
  begin(name: string): number[];
  end(name: string, passed: boolean, wasReached: boolean): void;
}

/**
 * A failure counts only if the test passes again with the mutant off. Otherwise the test cannot be repeated, or the
 * mutant has left state behind, and it is left to a visit of its own.
 */
export function openTrials(plan: Record<string, number[]>): Trials {
  const waiting = new Map(Object.entries(plan).map(([name, mutants]) => [name, [...mutants]]));
  const killed = new Set<number>();
  let current: number | undefined;
  let accused: { name: string; mutant: number; wasReached: boolean } | undefined;

  function nextFor(name: string): number | undefined {
    return waiting.get(name)?.find((mutant) => !killed.has(mutant));
  }

  function conclude(name: string, mutant: number, outcome: TrialOutcome): void {
    note({ type: 'tried', mutant, name, outcome });
    if (outcome === 'killed') killed.add(mutant);
    const rest = outcome === 'spoiled' ? [] : (waiting.get(name) ?? []);
    waiting.set(name, rest.slice(rest.indexOf(mutant) + 1));
  }

  return {
    wants: (name) => nextFor(name) !== undefined,
    begin(name) {
      if (accused?.name !== name) accused = undefined;
      current = accused ? undefined : nextFor(name);
      if (current === undefined) return [];
      note({ type: 'trying', mutant: current, name });
      return [current];
    },
    end(name, passed, wasReached) {
      if (accused) {
        conclude(name, accused.mutant, passed ? (accused.wasReached ? 'killed' : 'unsure') : 'spoiled');
        accused = undefined;
      } else if (current === undefined) return;
      else if (passed) conclude(name, current, wasReached ? 'withstood' : 'unsure');
      else accused = { name, mutant: current, wasReached };
    },
  };
}
