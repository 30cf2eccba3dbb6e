// What a witness of growth needs. A copy travels with each one, so that it replays with any version.
import { real } from '../inside/pin.ts';

export { load } from '../inside/load.ts';
export { growthOf } from './measure.ts';
export { startCounting } from './meter.ts';

/** Ends the process, whatever the subject left running. */
export const finish = (): never => real.exit(0);
