import type { Probe } from '../probe.ts';
import { below, pick, type Random } from '../random.ts';
import type { Branch } from './branches.ts';
import type { Methods } from './vary.ts';

/** A probe worth varying. */
export interface Parent {
  probe: Probe;
  methods: Methods;
  /** Lower is better: small, natural, of a function that the docs show, and the same on both sides so far. */
  cost: number;
  differs: boolean;
}

/** What a probe can be the first to do: take a branch, or end in some way. `seed` holds a function's examples. */
export type Tier = Branch['distance'] | 'seed';

const MAX_PARENTS = 8;
const MAX_SEEDS = 60;
const DRAWS: Tier[] = ['changed', 'changed', 'changed', 'changed', 'changed', 'near', 'near', 'seed', 'seed', 'far'];

/** Probes by what they did. Each feature is drawn equally often, so a branch that few inputs take gets its share. */
export class Corpus {
  readonly #parents = new Map<number | string, Parent[]>();
  readonly #tiers: Record<Tier, Parent[][]> = { changed: [], near: [], far: [], seed: [] };

  has(feature: number | string): boolean {
    return this.#parents.has(feature);
  }

  add(feature: number | string, tier: Tier, parent: Parent, random: Random): void {
    const parents = this.#parents.get(feature) ?? [];
    if (parents.length === 0) this.#tiers[tier].push(parents);
    this.#parents.set(feature, parents);
    if (parents.length < (tier === 'seed' ? MAX_SEEDS : MAX_PARENTS)) parents.push(parent);
    else {
      const at = below(random, parents.length);
      if (parent.cost <= (parents[at] as Parent).cost + 0.5) parents[at] = parent;
    }
  }

  draw(random: Random): Parent | undefined {
    const tiers = DRAWS.map((tier) => this.#tiers[tier]).filter((features) => features.length > 0);
    const features = pick(random, tiers) ?? [];
    const one = (): Parent | undefined => pick(random, pick(random, features) ?? []);
    return [one(), one(), one()].reduce((a, b) => (a && b && b.cost < a.cost - 1 ? b : a));
  }

  /** Good probes of a tier, from each of its best features in turn. */
  spread(tier: Tier, limit: number): Parent[] {
    const ranked = this.#tiers[tier].flatMap((parents) => {
      const sorted = parents.toSorted((a, b) => a.cost - b.cost);
      return sorted.map((parent, turn) => ({ parent, rank: parent.cost + turn / 4 }));
    });
    return ranked
      .sort((a, b) => a.rank - b.rank)
      .slice(0, limit)
      .map(({ parent }) => parent);
  }

  /** The best probe of each feature of a tier, best first. */
  best(tier: Tier): Parent[] {
    const cheapest = this.#tiers[tier].map((parents) => parents.reduce((a, b) => (b.cost < a.cost ? b : a)));
    return [...new Set(cheapest)].sort((a, b) => a.cost - b.cost);
  }
}
