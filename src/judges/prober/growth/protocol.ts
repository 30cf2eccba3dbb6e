import type { Address } from '../protocol.ts';

/** `screen` takes a quick look at each series, and `confirm` a steadier one. `measure` finds how its cost grows. */
export interface Plan {
  task: 'screen' | 'confirm' | 'measure';
  /** Each program is the text of a `Series`, with the module as `subject`. */
  series: { address: Address; program: string }[];
}

/** Builds the input of a size, and gives the calls to make with it. */
export type Series = (size: number) => () => unknown;

export interface Reading {
  steps: number;
  ms: number;
  threw: boolean;
  /** The cost grows as the size to this power. A screening guesses it from the steps alone. */
  power: number;
}

export const PLAN_FILE = '.pair-verify-growth.json';
/** The report with a line of JSON for each series in turn: a `Reading`, or null. */
export const READINGS = 'growth-readings';
/** From this power on, the growth is no polynomial that real code has. */
export const EXPLOSIVE = 5;
