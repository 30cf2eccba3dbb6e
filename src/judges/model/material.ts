import type { Frozen } from '../../freeze/freeze.ts';
import { planReading, type Reading } from './batches.ts';
import { background, diffRoom, type Sections } from './briefing.ts';
import type { Seat } from './panel.ts';

/** The change as one engine is given it: split to fit, and masked. */
export interface Material {
  reading: Reading;
  /** What every conversation starts with. */
  sections: Sections;
  /** One for each section that had to be cut. */
  notes: string[];
}

/** A seat belongs to one run of one change, so the two cold runs of a comparison share nothing. */
const prepared = new WeakMap<Seat, Promise<Material>>();

async function prepare(frozen: Frozen, { engine }: Seat): Promise<Material> {
  const [reading, given] = await Promise.all([planReading(frozen, diffRoom(engine)), background(frozen, engine)]);
  return { reading, ...given };
}

/** Prepared once, for the seat's review and all of its cross-examinations. */
export function materialFor(frozen: Frozen, seat: Seat): Promise<Material> {
  const material = prepared.get(seat) ?? prepare(frozen, seat);
  prepared.set(seat, material);
  return material;
}
