import { calleeOf, mapValue, type Probe, unknown, type Value, valuesOf } from '../probe.ts';
import type { Subject } from '../seeds/gather.ts';
import { fillUnknown } from './invent.ts';
import type { Materials } from './materials.ts';

const FILLINGS = 3;
const ROUNDS = 40;
/** For functions that the change has no known link to. */
const FEW_ROUNDS = 4;

function withEach(probe: Probe, change: (arg: Value) => Value): Probe {
  return { ...probe, steps: probe.steps.map((step) => ({ ...step, args: step.args.map(change) })) };
}

function withoutUnknownFields(arg: Value): Value {
  return mapValue(arg, (part) =>
    part.kind === 'object' ? { ...part, entries: part.entries.filter(([, { kind }]) => kind !== 'unknown') } : part,
  );
}

/** A seed as it is, or else with what could not be read left out or invented. */
export function completed(probe: Probe, m: Materials): Probe[] {
  if (valuesOf(probe).every(({ kind }) => kind !== 'unknown')) return [probe];
  const drafts = [withEach(probe, withoutUnknownFields), ...Array.from({ length: FILLINGS - 1 }, () => probe)];
  return drafts.map((draft) => withEach(draft, (arg) => fillUnknown(arg, m)));
}

/** Calls with invented arguments, for each function in turn, so that none is left out for want of an example. */
export function* guessesFor(subjects: Subject[], m: Materials): Generator<Probe> {
  const functions = subjects.flatMap(({ id, callables }) =>
    callables.map((callable) => {
      const isChanged = m.changedNames.has(callable.path.at(-1) ?? '') || calleeOf(callable) === 'default';
      const rounds = isChanged || callables.length < 8 ? ROUNDS : FEW_ROUNDS;
      return { target: id, ...callable, rounds };
    }),
  );
  functions.sort((a, b) => b.rounds - a.rounds);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { target, path, arity, isClass } of functions.filter(({ rounds }) => round < rounds)) {
      const ideas = m.shapes.ideasFor(target, { path });
      const count = round % 4 === 0 ? arity : round % 4 === 1 ? 1 : Math.max(1, arity);
      const shown = ideas[round % (ideas.length + 1)]?.filter(({ kind }) => kind !== 'result');
      const args = shown ?? Array.from({ length: count }, () => unknown(''));
      const step = {
        path,
        args: args.map((arg) => mapValue(arg, (part) => (part.kind === 'result' ? unknown('') : part))),
      };
      yield withEach({ target, steps: [{ ...step, construct: isClass || undefined }] }, (arg) => fillUnknown(arg, m));
    }
  }
}
