import type { Kind } from './difference.ts';
import type { Signs } from './signs.ts';

/** What ranking knows of a difference. */
export interface Profile {
  kind: Kind;
  signs: Signs;
  isPublic: boolean;
  /** A new or updated passing test reaches every changed line that ran. */
  tested: boolean;
  callee: string;
  /** The changed branch or statement that best explains it. */
  cause: number | undefined;
  points: number[];
  effect: { coarse: string; fine: string };
  traits: string[];
}

const BY_KIND: Record<Kind, number> = {
  crash: 4.3,
  hang: 4,
  mutation: 5,
  value: 3.8,
  refusal: 4.3,
  callbacks: 4.8,
  acceptance: -1,
  error: -2,
};

const BY_SIGN: Record<keyof Signs, number> = {
  breaksDown: 2.5,
  oddness: -1.5,
  obscurity: -1,
  garbled: -0.6,
  minor: -2.5,
  pervasive: -3,
  intricacy: -0.25,
  asksForNew: -6,
  inputMentioned: -0.7,
  refusalAnnounced: -0.5,
  mends: -2.5,
  spoils: 1,
  inField: -1.5,
  breaksExample: -1,
  likeNewExample: -2,
};

/** What a finding loses for being just like one that is already shown. */
const REPEAT_PENALTY = 4;

/** Higher is more likely a mistake. */
function suspicionOf({ kind, signs, isPublic, tested }: Profile): number {
  const weighed = Object.entries(BY_SIGN).map(([sign, weight]) => weight * Number(signs[sign as keyof Signs]));
  return weighed.reduce((sum, weight) => sum + weight, BY_KIND[kind] + (isPublic ? 3 : 0) + (tested ? 0 : 1));
}

function overlap<Item>(a: Item[], b: Item[]): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 1 : (a.length + b.length - all) / all;
}

/** One sign is much like another. */
function classesOf(traits: string[]): string[] {
  return [...new Set(traits.map((trait) => (trait.length === 1 ? 'sign' : trait)))];
}

/** From 0 to 1: how likely it is that one repair would end both differences. */
export function likenessOf(a: Profile, b: Profile): number {
  const effect =
    a.kind !== b.kind ? 0 : a.effect.fine === b.effect.fine ? 1 : a.effect.coarse === b.effect.coarse ? 0.7 : 0.3;
  return (
    0.25 * effect +
    0.2 * Number(a.cause === b.cause) +
    0.15 * overlap(a.points, b.points) +
    0.15 * overlap(a.traits, b.traits) +
    0.15 * overlap(classesOf(a.traits), classesOf(b.traits)) +
    0.1 * Number(a.callee === b.callee)
  );
}

/** The one to show next: the most suspicious, less what it shares with those that are shown. */
export function mostTelling<Item extends { profile: Profile }>(items: Item[], shown: Profile[]): Item | undefined {
  const worth = ({ profile }: Item): number => {
    const likenesses = shown.map((other) => likenessOf(profile, other));
    const crowd = likenesses.reduce((sum, likeness) => sum + likeness ** 2, 0);
    return suspicionOf(profile) - REPEAT_PENALTY * (Math.max(0, ...likenesses) + 0.3 * crowd);
  };
  return items.map((item) => ({ item, worth: worth(item) })).sort((a, b) => b.worth - a.worth)[0]?.item;
}
