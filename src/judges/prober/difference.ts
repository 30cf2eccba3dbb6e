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

export function differenceOf(probe: Probe, before: Trace, after: Trace): Difference | undefined {
  for (const [step, base] of before.steps.entries()) {
    const head = after.steps[step];
    // Where the base itself broke, it has no behaviour to keep.
    const broke = base.accident || /^(hangs|(throws|rejects) \w+Error)$/.test(base.result);
    if (!head || broke) return undefined;
    const found = kindOf(base, head);
    if (found) return { probe, ...found, step, base, head, reached: after.reached };
  }
  return undefined;
}

export function comparer(base: Worker, head: Worker, targets: Target[]): Compare {
  const addresses = new Map(targets.map(({ id, address }) => [id, address]));
  return async (probes) => {
    const requests = probes.map((probe) => ({
      address: addresses.get(probe.target) as Target['address'],
      program: renderProgram(probe),
    }));
    const [before, after] = await Promise.all([base.run(requests), head.run(requests)]);
    return probes.map((probe, n) => {
      const traces = { base: before[n] as Trace, head: after[n] as Trace };
      return { probe, ...traces, difference: differenceOf(probe, traces.base, traces.head) };
    });
  };
}

export function sizeOf(probe: Probe): number {
  return renderProgram(probe).length;
}
