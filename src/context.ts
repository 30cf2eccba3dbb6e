import type { Frozen } from './freeze/freeze.ts';
import type { Runs } from './gates/runs.ts';
import type { Seat } from './judges/model/panel.ts';
import type { Evidence } from './verdict/evidence.ts';
import type { Cache } from './workspace/cache.ts';
import type { Workspace } from './workspace/workspace.ts';

/** What every gate and judge is given. */
export interface Context {
  frozen: Frozen;
  workspace: Workspace;
  runs: Runs;
  cache: Cache;
  /** The model that a gate may ask, if the operator chose one for this arm. */
  model?: Seat;
  /** Says what is happening now, in a few words. */
  progress(activity: string): void;
  /** Pass it to every job. It fires when the run, or only this arm, is cancelled. */
  signal: AbortSignal;
}

/** A gate or a judge. It returns data and never prints; if it cannot look, it throws `Unverifiable`. */
export type Stage = (context: Context) => Promise<Evidence>;
