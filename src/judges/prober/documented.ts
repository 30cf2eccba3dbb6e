import type { Compare, Comparison } from './difference.ts';
import { describe } from './inside/describe.ts';
import { flatten, isAsWritten, type Value } from './probe.ts';
import type { Points } from './search/points.ts';
import type { Seed } from './seeds/gather.ts';
import type { Lead } from './weigh.ts';

const CONSTANTS = new Map<string, unknown>(Object.entries({ true: true, false: false, null: null, undefined }));
const MAX_EXAMPLES = 500;

function isData(value: Value): boolean {
  return value.kind === 'atom' ? CONSTANTS.has(value.code) : /string|number|array|object/.test(value.kind);
}

function dataOf(value: Value): unknown {
  if (value.kind === 'string') return value.text;
  if (value.kind === 'number') return value.number;
  if (value.kind === 'array') return value.items.map(dataOf);
  if (value.kind === 'object') return Object.fromEntries(value.entries.map(([key, field]) => [key, dataOf(field)]));
  return value.kind === 'atom' ? CONSTANTS.get(value.code) : undefined;
}

/** The examples of the head's docs whose stated result the base gives and the head does not. */
export async function contradictedDocs(seeds: Seed[], compare: Compare, points: Points): Promise<Lead[]> {
  const examples = seeds
    .flatMap(({ probe, stated }) => (stated && flatten([stated.value]).every(isData) ? [{ probe, ...stated }] : []))
    .filter(({ probe }) => isAsWritten(probe))
    .slice(0, MAX_EXAMPLES);
  const comparisons = await compare(examples.map(({ probe }) => probe));
  return examples.flatMap(({ probe, value, page }, n) => {
    const { difference, base, head } = comparisons[n] as Comparison;
    if (difference?.aspect !== 'result' || difference.step !== probe.steps.length - 1) return [];
    const gives = (result: string): boolean => result.replace(/^(returns|resolves) /, '') === describe(dataOf(value));
    const contradicts = gives(difference.base.result) && !gives(difference.head.result);
    return contradicts ? [{ difference, page, points: points.changed(base, head) }] : [];
  });
}
