import type { Fate, Task, Unit } from './plan.ts';

/** Starting one more runner pays only if it takes this much work off the others. */
const WORTH_A_WORKER_MS = 4000;
const START_MS = 200;
/** Where shares disagree about a mutant, the first of these holds. */
const PRECEDENCE = ['killed', 'unjudged', 'survived', 'confirmed'] as const;

function visitMs({ ms }: Unit): number {
  return ms + START_MS;
}

/** Those of the units that the tasks have to face. */
export function unitsOf(tasks: Task[], units: Unit[]): Unit[] {
  const needed = new Set(tasks.flatMap((task) => task.units));
  return units.filter(({ id }) => needed.has(id));
}

function workersFor(visits: Unit[], most: number): number {
  const workMs = visits.reduce((sum, unit) => sum + visitMs(unit), 0);
  return Math.min(most, Math.ceil(workMs / WORTH_A_WORKER_MS));
}

/** Deals the mutants out to as many workers as the work is worth. */
export function shareMutants(tasks: Task[], units: Unit[], cores: number): Task[][] {
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  // Each unit is visited about twice, warm and to confirm. A mutant that runs outside the tests needs a visit more.
  const visited = unitsOf(tasks, units);
  const single = tasks.flatMap(({ site, units: [id = ''] }) => {
    const first = byId.get(id);
    return first?.outside.includes(site) ? [first] : [];
  });
  const count = workersFor([...visited, ...visited, ...single], Math.min(cores, tasks.length));
  return Array.from({ length: count }, (_, n) => tasks.filter((_task, index) => index % count === n));
}

/** A survivor must face every unit that reaches it, so those are dealt out: the longest first, to whoever has least. */
export function shareUnits(tasks: Task[], units: Unit[], cores: number): Task[][] {
  const visited = unitsOf(tasks, units);
  const count = workersFor(visited, Math.min(cores, visited.length));
  const workers = Array.from({ length: count }, () => ({ ms: 0, ids: new Set<string>() }));
  for (const unit of visited.toSorted((a, b) => b.ms - a.ms)) {
    const idlest = workers.reduce((least, worker) => (worker.ms < least.ms ? worker : least));
    idlest.ms += visitMs(unit);
    idlest.ids.add(unit.id);
  }
  return workers.map(({ ids }) =>
    tasks
      .map((task) => ({ ...task, units: task.units.filter((id) => ids.has(id)) }))
      .filter((task) => task.units.length > 0),
  );
}

/** A survivor is confirmed only if every share of its units confirmed it. One that ran out of time gives no fate. */
export function jointFate(fates: (Fate['fate'] | undefined)[]): Fate['fate'] {
  const given = fates.map((fate) => fate ?? 'survived');
  return PRECEDENCE.find((fate) => given.includes(fate)) ?? 'survived';
}
