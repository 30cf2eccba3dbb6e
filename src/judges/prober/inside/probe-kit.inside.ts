// What a witness needs. A copy travels with each one, so that it replays with any version.
import { real } from './pin.ts';

export { load } from './load.ts';
export { observe } from './observe.ts';
export { exportsOf } from './surface.ts';

/** Ends the process, whatever the subject left running. */
export const finish = (): never => real.exit(0);
