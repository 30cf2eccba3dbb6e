// A study is a test run over instrumented code. It learns which test runs which site, or switches mutants on.

/** The global through which instrumented code reports a site, and asks whether it is switched on. */
export const AGENT = '__pairVerifyAgent';
/** A site that only counts as a step, as each turn of a loop does. */
export const STEP = -1;
/** The file in `$PAIR_VERIFY_OUT` to which every process of a study appends one `Note` a line. */
export const NOTES_FILE = 'study.jsonl';
/** The file in the kit that holds the current `Visit`. Without it, a study gathers coverage. */
export const VISIT_FILE = 'visit.json';
/** The unit of whatever no known runner accounts for. To run it is to run the whole test command. */
export const WHOLE_COMMAND = '';

/** How to start a runner's process again, without the scripts that led to it. */
export interface Launch {
  argv: string[];
  cwd: string;
  /** Only what those scripts added. */
  env: Record<string, string>;
  /** It stays, and runs one test file for each request: itself, or in a new worker each time. */
  serves?: 'in-process' | 'in-workers';
}

/** One run of a unit: tests that share their modules, which is a file, or all of a mocha run. */
export interface Visit {
  unit: string;
  /** On from the start. */
  on: number[];
  /** For a warm visit: the mutants to try with each test, one after another. Other tests are skipped. */
  trials?: Record<string, number[]>;
  /** Tests that fail with no mutant. */
  red: string[];
  /** More steps than this in one test mean an endless loop. */
  maxSteps: number;
  testTimeoutMs: number;
}

/** `unsure`: the mutant did not run. `spoiled`: the test went on failing once the mutant was off again. */
export type TrialOutcome = 'killed' | 'withstood' | 'unsure' | 'spoiled';

export type Note =
  | { type: 'launch'; id: string; launch: Launch }
  | { type: 'unit'; unit: string; launch: string }
  /** A site ran as a module loaded, in a suite's hook, or in a child process. */
  | { type: 'outside'; unit: string; site: number }
  | {
      type: 'test';
      unit: string;
      file: string;
      name: string;
      passed: boolean;
      sites: number[];
      steps: number;
      ms: number;
    }
  | { type: 'closed'; unit: string; steps: number; ms: number }
  /** Some tests run where no site can be seen. */
  | { type: 'browser' }
  | { type: 'trying'; mutant: number; name: string }
  | { type: 'tried'; mutant: number; name: string; outcome: TrialOutcome };
