import path from 'node:path/posix';
import { WHOLE_COMMAND } from '../../../runners/study/protocol.ts';
import { KINDS } from './mutators.ts';
import type { Task, Unit } from './plan.ts';
import type { Woven } from './weave.ts';

/** At most `count` of the items, spread evenly, so that every run takes the same. */
export function spread<Item>(items: Item[], count: number): Item[] {
  const step = Math.max(1, items.length / count);
  return Array.from({ length: Math.min(items.length, count) }, (_, n) => items[Math.floor(n * step)] as Item);
}

function stemOf(file: string): string {
  return path.basename(file).replace(/\..*/, '');
}

/** Likeliest killer first: tests that the change wrote, then those named for a mutated file, then those that reach most. */
function rank(units: Unit[], mutants: Woven[], changed: Set<string>): Unit[] {
  const stems = new Set(mutants.map(({ file }) => stemOf(file)));
  const scored = units.map((unit) => {
    const sites = new Set([...unit.outside, ...unit.tests.flatMap((test) => test.sites)]);
    const score = [unit.id !== WHOLE_COMMAND, changed.has(unit.id), stems.has(stemOf(unit.id)), sites.size].map(Number);
    return { unit, score };
  });
  const compare = (a: number[], b: number[]): number => a.map((value, n) => Number(b[n]) - value).find(Boolean) ?? 0;
  return scored.sort((a, b) => compare(a.score, b.score) || (a.unit.id < b.unit.id ? -1 : 1)).map(({ unit }) => unit);
}

/** A task for each mutant that a passing test reaches, and the units in their order. */
export function tasksFor(all: Unit[], mutants: Woven[], changed: Set<string>): { units: Unit[]; tasks: Task[] } {
  const able = all.filter(({ tests, red }) => tests.length > 0 || red.length === 0);
  const units = rank(able, mutants, changed);
  const byWorth = mutants.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const tasks = new Map(
    byWorth.map(({ site, file, host }) => [
      site,
      { site, file, start: Number(host.start), end: Number(host.end), units: [] as string[] },
    ]),
  );
  for (const { id, outside, tests } of units) {
    for (const site of new Set([...outside, ...tests.flatMap(({ sites }) => sites)])) tasks.get(site)?.units.push(id);
  }
  return { units, tasks: [...tasks.values()].filter((task) => task.units.length > 0) };
}
