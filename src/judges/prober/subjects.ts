import type { Survey } from './entry-points.ts';
import { calleeOf } from './probe.ts';
import type { Subject } from './seeds/binding.ts';
import { brief } from './suspect.ts';
import type { Target } from './targets.ts';

export interface Loaded {
  subjects: Subject[];
  /** Why each of the other targets could not be called, by file. */
  unloadable: Map<string, string>;
}

/** Finds what both sides can call in each target. */
export async function loadSubjects(targets: Target[], survey: Survey): Promise<Loaded> {
  const [subjects, unloadable] = [[] as Subject[], new Map<string, string>()];
  for (const target of targets) {
    const [before, after] = await survey(target.address);
    if (before.error !== undefined || after.error !== undefined) {
      const side = before.error === undefined ? 'head' : 'base';
      unloadable.set(target.file, `it does not load on the ${side}: ${brief(before.error ?? after.error ?? '')}`);
      continue;
    }
    const kept = new Set(after.callables.map(({ path }) => path.join('.')));
    const shared = before.callables.filter(({ path }) => kept.has(path.join('.')));
    const callees = shared.map(calleeOf);
    const callables = shared.filter((callable, n) => callees.indexOf(calleeOf(callable)) === n);
    if (callables.length > 0) subjects.push({ ...target, callables });
    else unloadable.set(target.file, 'it exports no function on both sides');
  }
  return { subjects, unloadable };
}
