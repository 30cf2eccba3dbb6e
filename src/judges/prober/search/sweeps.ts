import { replaceInProbe } from '../neighbours.ts';
import { array, BOOLEANS, FORMS, number, object, type Probe, type Step, text, type Value, withArgs } from '../probe.ts';
import { fieldsOf, keysOf } from '../shapes.ts';
import { fillUnknown } from './invent.ts';
import type { Materials } from './materials.ts';
import { CONSTRUCTS, FORMATS, NOTHING, TOKENS } from './samples.ts';
import { piecesOf } from './texts.ts';

export interface Sweep {
  neighboursOf(probe: Probe, materials: Materials): Probe[];
  /** Of the budget. */
  share: number;
}

const MAX_PLACES = 20;

/** One value swapped for an empty one, or for a literal of the changed lines. */
function boundariesOf(probe: Probe, { changed }: Materials): Probe[] {
  return replaceInProbe(probe, (value) => {
    if (value.kind === 'number') return [...[0, 1, -1, ...changed.numbers.slice(0, 24)].map(number), ...NOTHING];
    if (value.kind === 'string') return [...['', ...changed.strings.slice(0, 12)].map(text), ...NOTHING];
    if (value.kind === 'array') return [array(), array(...value.items.slice(0, 1)), array(value)];
    return value.kind === 'object' ? [object(), ...NOTHING] : NOTHING;
  });
}

function formsOf(probe: Probe): Probe[] {
  return replaceInProbe(probe, (value) => (value.kind === 'object' ? FORMS.map((form) => ({ ...value, form })) : []));
}

/** Each value of each option, in the last object that a step is given or in a new one. */
function optionsOf(probe: Probe, m: Materials): Probe[] {
  return probe.steps.flatMap((step: Step, index) => {
    const last = step.args.findLastIndex(({ kind }) => kind === 'object');
    const ideas = m.shapes.ideasFor(probe.target, step);
    const next = ideas.flatMap((args) => args[step.args.length] ?? []);
    const at = next.some(({ kind }) => kind === 'object') || last < 0 ? step.args.length : last;
    const [old, examples] = [step.args[at], ideas.flatMap((args) => args[at] ?? [])];
    if (step.read || (!old && index > 0 && examples.length === 0)) return [];
    return [...new Set([...m.hotOptions, ...keysOf(examples)])].flatMap((key) => {
      const known = [...fieldsOf(examples, key), ...(m.options.get(key) ?? BOOLEANS)].slice(0, 6);
      const others = old?.kind === 'object' ? old.entries.filter(([name]) => name !== key) : [];
      const given = (value: Value): Value => object(...others, [key, fillUnknown(value, m)]);
      return known.map((value) => withArgs(probe, index, step.args.toSpliced(at, 1, given(value))));
    });
  });
}

/** Each token at each of the first boundaries between the pieces of a text, and at its end. */
function insertionsOf(probe: Probe, tokens: string[]): Probe[] {
  return replaceInProbe(probe, (value) => {
    if (value.kind !== 'string' || value.only) return [];
    const pieces = piecesOf(value.text);
    const places = [...new Set([...pieces.slice(0, MAX_PLACES).keys(), pieces.length])];
    return places.flatMap((at) => tokens.map((added) => text(pieces.toSpliced(at, 0, added).join(''))));
  });
}

function formatsOf(probe: Probe, { texts }: Materials): Probe[] {
  const all = [...texts.slice(0, 60), ...FORMATS].map(text);
  return replaceInProbe(probe, (value) => (value.kind === 'string' && !value.only ? all : []));
}

/** Ways to list a probe's neighbours in full, so that none is left to luck. */
export const SWEEPS: Sweep[] = [
  { neighboursOf: boundariesOf, share: 0.08 },
  { neighboursOf: formsOf, share: 0.02 },
  { neighboursOf: optionsOf, share: 0.05 },
  { neighboursOf: formatsOf, share: 0.05 },
  { neighboursOf: (probe) => insertionsOf(probe, CONSTRUCTS), share: 0.06 },
  {
    neighboursOf: (probe, { changed }) => insertionsOf(probe, [...changed.strings.slice(0, 12), ...TOKENS]),
    share: 0.07,
  },
];
