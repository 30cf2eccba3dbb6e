import type { Probe } from './probe.ts';
import type { Seen, Trace } from './protocol.ts';
import { renderProgram } from './render.ts';
import type { Target } from './targets.ts';
import type { Worker } from './worker.ts';

/** `refusal`: the head now throws on purpose. `acceptance`: it no longer does. */
export type Kind = 'crash' | 'hang' | 'value' | 'mutation' | 'refusal' | 'callbacks' | 'acceptance' | 'error';

/** The first thing that a caller would see differ. */
export interface Difference {
  probe: Probe;
  kind: Kind;
  step: number;
  aspect: 'result' | 'arguments' | 'callbacks';
  base: Seen;
  head: Seen;
  /** The marks on changed lines that the head ran. */
  reached: number[];
}

export interface Comparison {
  probe: Probe;
  base: Trace;
  head: Trace;
  difference?: Difference;
}

/** Runs each probe on both sides. */
export type Compare = (probes: Probe[]) => Promise<Comparison[]>;

export type Pair = Record<'base' | 'head', Worker>;

/** A small batch is not worth starting more workers for. */
const MIN_PART = 25;

export const fails = ({ result }: Seen): boolean => /^(throws|rejects)/.test(result);

function kindOf(base: Seen, head: Seen): Pick<Difference, 'kind' | 'aspect'> | undefined {
  const result = (kind: Kind): Pick<Difference, 'kind' | 'aspect'> => ({ kind, aspect: 'result' });
  if (head.result === 'hangs') return result('hang');
  if (head.accident && !fails(base)) return result('crash');
  if (base.random || head.random) return undefined;
  if (base.result !== head.result) {
    if (fails(base)) return result(fails(head) ? 'error' : 'acceptance');
    return result(fails(head) ? 'refusal' : 'value');
  }
  if (base.arguments !== head.arguments) return { kind: 'mutation', aspect: 'arguments' };
  return base.callbacks === head.callbacks ? undefined : { kind: 'callbacks', aspect: 'callbacks' };
}

function differenceOf(probe: Probe, before: Trace, after: Trace): Difference | undefined {
  for (const [step, base] of before.steps.entries()) {
    const head = after.steps[step];
    // Where the base itself broke, it has no behaviour to keep.
    const broke = base.accident || /^(hangs|(throws|rejects) \w+Error)$/.test(base.result);
    if (!head || broke) return undefined;
    const found = kindOf(base, head);
    // The source of a function got into a value, and no caller relies on that.
    if (found && `${base[found.aspect]}${head[found.aspect]}`.includes('__pairVerify')) return undefined;
    if (found) return { probe, ...found, step, base, head, reached: after.reached };
  }
  return undefined;
}

/** A probe that goes on to read the first public field whose value differs, if one does. */
export function readingOf({ probe, base, head }: Comparison): Probe | undefined {
  const [before, after] = [base.fields ?? {}, head.fields];
  if (!after || [...base.steps, ...head.steps].some((seen) => seen.random || fails(seen))) return undefined;
  const changed = Object.keys(before).find((field) => after[field] !== undefined && after[field] !== before[field]);
  const [on, ...path] = changed?.split('.') ?? [];
  if (!probe.steps[Number(on)] || probe.steps.at(-1)?.read) return undefined;
  return { ...probe, steps: [...probe.steps, { on: Number(on), path, args: [], read: true }] };
}

/** A package may tell its version, which is meant to change. */
function isOnlyVersion({ base, head, aspect }: Difference, versions: Target['versions']): boolean {
  return versions !== undefined && base[aspect].replaceAll(...versions) === head[aspect];
}

/** Each pair of workers takes an equal part of a batch. */
export function comparer(pairs: Pair[], targets: Target[]): Compare {
  const byId = new Map(targets.map((target) => [target.id, target]));
  async function compareOn({ base, head }: Pair, probes: Probe[]): Promise<Comparison[]> {
    const requests = probes.map((probe) => ({
      address: (byId.get(probe.target) as Target).address,
      program: renderProgram(probe),
    }));
    const [before, after] = await Promise.all([base.run(requests), head.run(requests)]);
    return probes.map((probe, n) => {
      const traces = { base: before[n] as Trace, head: after[n] as Trace };
      const difference = differenceOf(probe, traces.base, traces.head);
      const isReal = difference && !isOnlyVersion(difference, byId.get(probe.target)?.versions);
      return { probe, ...traces, difference: isReal ? difference : undefined };
    });
  }
  return async (probes) => {
    const each = Math.max(MIN_PART, Math.ceil(probes.length / pairs.length));
    return (await Promise.all(pairs.map((pair, n) => compareOn(pair, probes.slice(n * each, (n + 1) * each))))).flat();
  };
}

export function sizeOf(probe: Probe): number {
  return renderProgram(probe).length;
}
