import type { Evidence, Observation } from '../../../verdict/evidence.ts';
import { KINDS } from './mutators.ts';
import type { Fate } from './plan.ts';
import type { Woven } from './weave.ts';

export type Judged = Woven & { fate: Fate['fate'] | 'unreached' | 'unsampled' | 'late' };

const MAX_FINDINGS = 3;
const MAX_CODE = 60;

function shown(code: string): string {
  const line = code.replace(/\s+/g, ' ');
  return `\`${line.length > MAX_CODE ? `${line.slice(0, MAX_CODE - 1)}…` : line}\``;
}

function faultOf({ original, replacement }: Judged): string {
  return replacement === '' ? `${shown(original)} does nothing` : `${shown(original)} becomes ${shown(replacement)}`;
}

/** The first is the one to show. */
function adviceOn(survivors: Judged[]): Observation {
  const [first] = survivors as [Judged];
  const others = [...new Set(survivors.map(({ line }) => line))]
    .filter((line) => line !== first.line)
    .sort((a, b) => a - b);
  const lines = `${others.length > 1 ? 'lines' : 'line'} ${others.slice(0, 5).join(', ')}${others.length > 5 ? ' and more' : ''}`;
  const more = others.length > 0 ? ` They also miss a fault on ${lines}.` : '';
  return {
    rule: 'mutant-survived',
    key: first.within,
    effect: 'advice',
    severity: 'low',
    path: first.file,
    line: first.line,
    message: `The tests still pass if ${faultOf(first)} in ${first.within ? `\`${first.within}\`` : first.file}.${more}`,
    remedy: 'Add a test that fails with this fault. If it makes no difference, the code can be simpler.',
  };
}

/** One finding for a function, and the most telling first. */
function findingsOn(judged: Judged[]): Observation[] {
  const confirmed = judged.filter(({ fate }) => fate === 'confirmed');
  const groups = new Map<string, Judged[]>();
  for (const survivor of confirmed.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))) {
    const key = `${survivor.file}\0${survivor.within}`;
    groups.set(key, [...(groups.get(key) ?? []), survivor]);
  }
  return [...groups.values()].slice(0, MAX_FINDINGS).map(adviceOn);
}

/** `found` counts the mutants of the changed lines, of which `judged` may be a sample. */
export function reportOn(judged: Judged[], found: number, seconds: number): Evidence {
  const count = (...fates: Judged['fate'][]): number => judged.filter(({ fate }) => fates.includes(fate)).length;
  const counts: [number, string][] = [
    [count('killed'), 'killed'],
    [count('confirmed'), 'survived'],
    [count('unreached'), 'reached by no passing test'],
    [count('unjudged'), 'not judged, as their tests fail or vary without them'],
    [count('unsampled'), 'left out of a sample, as each needs a run of the whole test command'],
    [found - judged.length, 'left out of a sample, as the change is large'],
    [count('late', 'survived'), `not judged within ${seconds} s`],
  ];
  const parts = counts.filter(([n]) => n > 0).map(([n, what]) => `${n} ${what}`);
  const reason = `${found} ${found === 1 ? 'mutant' : 'mutants'} of the changed lines: ${parts.join('; ')}`;
  const status = count('killed', 'confirmed') > 0 ? 'passed' : 'skipped';
  return { checks: [{ id: 'mutation', status, reason }], observations: findingsOn(judged) };
}
