import type { Kind } from '../difference.ts';
import { effectOf } from '../effect.ts';
import { calleeAt, type Findings, type Sighting } from './findings.ts';

interface Entrant {
  sighting: Sighting;
  /** The ways in which another may be like it. */
  likes: string[];
  cost: number;
}

const CROWDING = 0.35;
/** An error that went or changed is seldom a mistake. */
const HANDICAPS: Partial<Record<Kind, number>> = { acceptance: 4, error: 5 };

function headStartOf({ plausible, difference }: Sighting): number {
  if (!plausible) return 0;
  return difference.kind === 'crash' || difference.kind === 'hang' ? 4 : 0.7;
}

function entrantOf(sighting: Sighting, cause: number | undefined, isPublic: boolean): Entrant {
  const { difference, trigger, cost } = sighting;
  const { coarse, fine, minor } = effectOf(difference);
  const callee = calleeAt(difference);
  const broad = [difference.kind, callee, `cause ${cause}`, coarse];
  const close = [`${callee} ${cause} ${coarse}`, `${callee} ${fine}`, `${coarse} ${trigger}`];
  const handicap = (HANDICAPS[difference.kind] ?? 0) + (minor ? 2 : 0) + (isPublic ? 0 : 2);
  return { sighting, likes: [...broad, ...close], cost: cost + handicap - headStartOf(sighting) };
}

/** Up to `limit` differences: the most natural first, and each less welcome for every one like it that came before. */
export function sample(findings: Findings, limit: number, isPublic: (target: string) => boolean): Sighting[] {
  const waiting = findings
    .all()
    .map((one) => entrantOf(one, findings.causeOf(one.points), isPublic(one.difference.probe.target)));
  const taken = new Map<string, number>();
  const priceOf = ({ likes, cost }: Entrant): number =>
    likes.reduce((price, like) => price + Math.sqrt(taken.get(like) ?? 0) * CROWDING, cost);
  const chosen: Sighting[] = [];
  while (chosen.length < limit && waiting.length > 0) {
    const prices = waiting.map(priceOf);
    const [next] = waiting.splice(prices.indexOf(Math.min(...prices)), 1) as [Entrant];
    for (const like of next.likes) taken.set(like, (taken.get(like) ?? 0) + 1);
    chosen.push(next.sighting);
  }
  return chosen;
}
