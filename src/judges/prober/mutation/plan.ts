import type { Launch } from '../../../runners/study/protocol.ts';

/** Where a job's driver finds its plan, from the repository's root. It removes the file before any test runs. */
export const PLAN_FILE = '.pair-verify-mutants.json';
/** The report in which the driver gives a `Fate` a line. A later line about a mutant replaces an earlier one. */
export const FATES_FILE = 'fates.jsonl';

/** Tests that run together and share their modules. */
export interface Unit {
  id: string;
  launch: Launch;
  /** Those that pass, with the sites that they reach. */
  tests: { name: string; file: string; sites: number[] }[];
  /** The names of those that fail with no mutant. */
  red: string[];
  /** Sites that run outside a test, so that only a new load of the modules can switch them on. */
  outside: number[];
  /** The most that one test takes. */
  steps: number;
  slowestMs: number;
  ms: number;
}

export interface Task {
  site: number;
  /** The code that it replaces. */
  file: string;
  start: number;
  end: number;
  /** The ids of the units that reach it, likeliest killer first. */
  units: string[];
}

export interface Plan {
  /** Likeliest killer first. */
  units: Unit[];
  tasks: Task[];
  /** In milliseconds since the epoch. */
  deadline: number;
  /** `judge` leaves its survivors unconfirmed if that work is worth sharing among the `cores`. `confirm` takes them up. */
  stage: 'judge' | 'confirm';
  cores: number;
}

export interface Fate {
  site: number;
  /** `survived` holds only until a fresh process has `confirmed` it. `unjudged`: its tests do not pass twice, or did not run it. */
  fate: 'killed' | 'survived' | 'confirmed' | 'unjudged';
}
