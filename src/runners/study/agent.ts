import { currentVisit, note } from './notes.ts';
import { AGENT, STEP, type Visit } from './protocol.ts';
import { openTrials } from './trials.ts';

/** Stands between the instrumented code and a test runner, for one run of one unit. */
export interface Agent {
  /** Instrumented code calls this at each site. True where the site's mutant is on. */
  reach(site: number): boolean;
  /** Whether the test should run, or in a warm visit run once more. */
  wants(name: string): boolean;
  begin(name: string, file: string): void;
  end(passed: boolean): void;
  close(): void;
  visit?: Visit;
}

/** Taken now, because tests fake the clock. */
const now = performance.now.bind(performance);

interface Running {
  name: string;
  file: string;
  sites: Set<number>;
  since: number;
}

export function openAgent(unit: string): Agent {
  const [visit, opened] = [currentVisit(), now()];
  const trials = visit?.trials && openTrials(visit.trials);
  const [outside, red] = [new Set<number>(), new Set(visit?.red)];
  const maxSteps = visit?.maxSteps ?? Number.POSITIVE_INFINITY;
  let on = new Set(visit?.on);
  let running: Running | undefined;
  let [steps, outsideSteps, hasFailed] = [0, 0, false];

  /** Noted at once, since the process may not live to say it later. */
  function noteOutside(site: number): void {
    if (!outside.has(site)) note({ type: 'outside', unit, site });
    outside.add(site);
  }

  function reach(site: number): boolean {
    if ((running ? ++steps : ++outsideSteps) > maxSteps) throw new Error('A mutant made this code run without end.');
    if (site === STEP || (visit && !on.has(site))) return false;
    if (running && (trials || !visit)) running.sites.add(site);
    else noteOutside(site);
    return Boolean(visit);
  }

  /** A test that is skipped halfway, or is about to be retried, never ends. */
  function dropUnended(): void {
    for (const site of running?.sites ?? []) noteOutside(site);
    running = undefined;
  }

  function close(): void {
    dropUnended();
    note({ type: 'closed', unit, steps: outsideSteps, ms: now() - opened });
  }

  function begin(name: string, file: string): void {
    dropUnended();
    running = { name, file, sites: new Set(), since: now() };
    steps = 0;
    if (trials) on = new Set(trials.begin(name));
  }

  function end(ranWell: boolean): void {
    if (!running) return;
    const { name, file, sites, since } = running;
    const passed = ranWell && steps <= maxSteps;
    running = undefined;
    if (trials) {
      on = new Set();
      trials.end(name, passed, sites.size > 0);
      return;
    }
    hasFailed ||= visit?.unit === unit && !passed && !red.has(name);
    note({ type: 'test', unit, file, name, passed, sites: [...sites], steps, ms: now() - since });
  }

  return {
    visit,
    reach,
    begin,
    end,
    wants: (name) => (trials ? trials.wants(name) : !hasFailed),
    close,
  };
}

/** Gives the tests of a unit their agent. `host` is their global object. */
export function installAgent(unit: string, host: typeof globalThis = globalThis): Agent {
  const agent = openAgent(unit);
  note({ type: 'unit', unit, launch: `${process.env.PAIR_VERIFY_LAUNCH}` });
  Object.defineProperty(host, AGENT, { value: agent, configurable: true });
  // Child processes learn from this which unit they work for.
  for (const { env } of [process, host.process]) env.PAIR_VERIFY_UNIT = unit;
  return agent;
}
