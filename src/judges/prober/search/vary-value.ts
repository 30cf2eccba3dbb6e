import { array, atom, FORMS, flatten, number, object, text, type Value } from '../probe.ts';
import { below, pick } from '../random.ts';
import { fieldsOf, itemsOf, keysOf } from '../shapes.ts';
import { anOption, invent, like, optionValue, wrapped } from './invent.ts';
import type { Materials } from './materials.ts';
import { ASSORTED, CALLBACKS, EDGE_NUMBERS } from './samples.ts';
import { token, varyText, word } from './texts.ts';

const MAX_REPEATS = 130;

type Entry = [string, Value];

function varyItems(items: Value[], examples: Value[], m: Materials): Value[] {
  const [at, roll] = [below(m.random, items.length), m.random()];
  const item = items[at];
  if (!item || roll < 0.25) {
    return items.toSpliced(below(m.random, items.length + 1), 0, like([...examples, ...items], m));
  }
  if (roll < 0.38) return items.toSpliced(at, 1);
  if (roll < 0.43) return [item];
  return roll < 0.46 ? items.toReversed() : items.with(at, varyValue(item, examples, m));
}

function newEntry(examples: Value[], m: Materials): Entry {
  const roll = m.random();
  const shown = roll < 0.45 ? pick(m.random, keysOf(examples)) : undefined;
  if (shown !== undefined) return [shown, like(fieldsOf(examples, shown), m)];
  if (roll < 0.8) return anOption(m);
  const key = (roll < 0.95 && word('keys', m)) || token(m);
  return [key, optionValue(key, m)];
}

function varyEntries(entries: Entry[], examples: Value[], m: Materials): Entry[] {
  const [at, roll] = [below(m.random, entries.length), m.random()];
  const entry = entries[at];
  if (!entry || roll < 0.38) {
    const added = newEntry(examples, m);
    return [...entries.filter(([name]) => name !== added[0]), added];
  }
  const [name, field] = entry;
  if (roll < 0.48) return entries.toSpliced(at, 1);
  const renamed = roll < 0.55 ? varyText(name, m).slice(0, 40) : name;
  if (!entries.some(([other]) => other === renamed)) return entries.with(at, [renamed, field]);
  return entries.with(at, [name, varyValue(field, [...fieldsOf(examples, name), ...(m.options.get(name) ?? [])], m)]);
}

function varyNumber(old: number, m: Materials): number {
  const near = [old + 1, old - 1, old * 2, -old, old * 10, old / 2, below(m.random, 100), below(m.random, 8)];
  const chosen = pick(m.random, [word('numbers', m), pick(m.random, EDGE_NUMBERS), pick(m.random, near)]) ?? 0;
  return Number.isFinite(chosen) ? chosen + 0 : 0;
}

/** Just past a limit that the changed lines name, or else past what examples usually have. */
function manyTimes(m: Materials): number {
  const limits = m.changed.numbers.filter((limit) => Number.isInteger(limit) && limit > 3 && limit <= MAX_REPEATS);
  return (pick(m.random, limits) ?? 10) + 1;
}

function enlarged(value: Value, m: Materials): Value {
  const times = Array.from({ length: manyTimes(m) }, (_, n) => n);
  if (flatten([value]).length > 6) return value;
  if (value.kind === 'string')
    return text(
      times
        .map(() => value.text)
        .join(pick(m.random, ['', ' ', ',']))
        .slice(0, 1000),
    );
  if (value.kind === 'array' && m.random() < 0.7) return array(...times.map((n) => value.items[0] ?? number(n)));
  if (value.kind === 'object' && m.random() < 0.5) return object(...times.map((n): Entry => [`key${n}`, number(n)]));
  return /array|object/.test(value.kind)
    ? times.slice(0, 20).reduce<Value>((inner) => object(['a', inner]), value)
    : value;
}

/** Local midnight or noon, often at the end of a month or around a change of the clocks. */
function someDate({ random }: Materials): Value {
  const day = pick(random, [1, 3, 10, 11, 28, 31, 1 + below(random, 28)]);
  const parts = [pick(random, [2024, 2024, 2023, 1969]), below(random, 12), day, pick(random, [0, 0, 12, 23])];
  return atom('Date', `new Date(${parts.join(', ')})`);
}

/** One random change to a value. `examples` are what tests, docs and types have in its place. */
export function varyValue(value: Value, examples: Value[], m: Materials): Value {
  const roll = m.random();
  if (roll < 0.03) return invent(m);
  if (roll < 0.06) return like(ASSORTED, m);
  if (roll < 0.08) return wrapped(value, m);
  if (roll < 0.095) return enlarged(value, m);
  if (roll < 0.16) return like(examples, m);
  switch (value.kind) {
    case 'string':
      return text(varyText(value.text, m));
    case 'number':
      return number(varyNumber(value.number, m));
    case 'array':
      return array(...varyItems(value.items, itemsOf(examples), m));
    case 'object':
      if (roll < 0.22) return { ...value, form: pick(m.random, FORMS) };
      return { ...value, entries: varyEntries(value.entries, examples, m) };
    case 'atom':
      if (value.type === 'Date') return someDate(m);
      return value.type === 'boolean' ? atom('boolean', String(value.code !== 'true')) : like(examples, m);
    case 'callback':
      return like(roll < 0.5 ? examples : CALLBACKS, m);
    default:
      return roll < 0.5 ? like(examples, m) : value;
  }
}
