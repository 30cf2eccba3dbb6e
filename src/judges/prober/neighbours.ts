import { array, keepSteps, needsOf, type Probe, text, type Value, withArgs } from './probe.ts';
import { piecesOf } from './search/texts.ts';

type Replacer = (value: Value) => Value[];

/** Each way to replace one part of a value. */
function replaceOne(value: Value, replacer: Replacer): Value[] {
  const variants = replacer(value);
  if (value.kind === 'array') {
    const inner = value.items.flatMap((item, n) =>
      replaceOne(item, replacer).map((other) => value.items.with(n, other)),
    );
    return [...variants, ...inner.map((items) => array(...items))];
  }
  if (value.kind !== 'object') return variants;
  const inner = value.entries.flatMap(([key, field], n) =>
    replaceOne(field, replacer).map((other): Value => ({ ...value, entries: value.entries.with(n, [key, other]) })),
  );
  return [...variants, ...inner];
}

/** Each way to replace one value of a probe, at any depth. */
export function replaceInProbe(probe: Probe, replacer: Replacer): Probe[] {
  return probe.steps.flatMap(({ args }, index) =>
    args.flatMap((arg, n) => replaceOne(arg, replacer).map((other) => withArgs(probe, index, args.with(n, other)))),
  );
}

/** The whole without a half, then without a quarter, and so on. */
function cuts<Item>(items: Item[]): Item[][] {
  const results: Item[][] = [];
  for (let size = items.length; size >= 1 && results.length < 32; size = Math.floor(size / 2)) {
    for (let at = 0; at < items.length; at += size) results.push(items.toSpliced(at, size));
  }
  return results;
}

function simpler(value: Value): Value[] {
  if (value.kind === 'string') return cuts(piecesOf(value.text)).map((pieces) => text(pieces.join('')));
  if (value.kind === 'array') return cuts(value.items).map((items) => array(...items));
  if (value.kind !== 'object') return [];
  const forms = value.form === 'module' ? [undefined, 'bare' as const] : [undefined];
  return [
    ...forms.map((form) => ({ ...value, form })),
    ...cuts(value.entries).map((entries) => ({ ...value, entries })),
  ];
}

/** The probe with one thing less: a step, a last argument, or part of a value. */
export function reductionsOf(probe: Probe): Probe[] {
  const { steps } = probe;
  const needed = new Set(steps.flatMap(needsOf));
  const indices = [...steps.keys()];
  const without = (dropped: number): Probe => ({ ...probe, steps: keepSteps(steps, indices.toSpliced(dropped, 1)) });
  return [
    ...indices.filter((n) => steps.length > 1 && !needed.has(n)).map(without),
    ...steps.map(({ args }, index) => withArgs(probe, index, args.slice(0, -1))),
    ...replaceInProbe(probe, simpler),
  ];
}
