import { memo } from '../../../../memo.ts';
import type { Unit } from '../plan.ts';
import { type Visited, visit } from './visits.ts';

export interface FreshResult {
  /** `unsound`: the unit fails with no mutant too, so it says nothing. */
  outcome: 'passed' | 'failed' | 'unsound';
  /** The mutants that ran. */
  reached: Set<number>;
}

function passes(unit: Unit, { isClean, notes }: Visited): boolean {
  const results = notes.flatMap((note) => (note.type === 'test' && note.unit === unit.id ? [note] : []));
  const counted = results.filter(({ name }) => !unit.red.includes(name));
  const isComplete = counted.length >= unit.tests.length && counted.every(({ passed }) => passed);
  return isComplete && (isClean || unit.red.length > 0);
}

const sound = new Set<Unit>();
const passesPlain = memo(async (unit: Unit) => passes(unit, await visit(unit, { on: [] })));

/** Loads the unit's modules anew with these mutants on from the start, and runs its tests until one fails. */
export async function tryFresh(unit: Unit, on: number[]): Promise<FreshResult> {
  const visited = await visit(unit, { on });
  const reached = new Set(visited.notes.flatMap((note) => (note.type === 'outside' ? [note.site] : [])));
  if (passes(unit, visited)) {
    sound.add(unit);
    return { outcome: 'passed', reached };
  }
  return { outcome: sound.has(unit) || (await passesPlain(unit)) ? 'failed' : 'unsound', reached };
}
