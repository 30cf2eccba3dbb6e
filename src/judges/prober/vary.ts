import { array, atom, callback, mapValue, number, object, type Probe, text, type Value, withArgs } from './probe.ts';
import { below, pick, type Random } from './random.ts';
import type { Vocabulary } from './seeds/literals.ts';
import { fieldsOf, itemsOf, keysOf, type Shapes } from './shapes.ts';

/** What new inputs are made of. */
export interface Materials {
  random: Random;
  shapes: Shapes;
  /** From the changed lines. */
  changed: Vocabulary;
  /** From the rest of the changed files, and from the seeds. */
  nearby: Vocabulary;
}

const MAX_STEPS = 10;
const MAX_TEXT = 3000;
const EDGE_TEXTS = ['', ' ', 'a', 'A', 'ab', 'a b', '0', '1', '-1', '1.5', 'é', '😀', '\n', 'a\nb', '\r\n', '\t'];
const AWKWARD_KEYS = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'length'];
const PUNCTUATION = [...'.,;:/\\-_=&?#%+*!@$^|~"\'()[]{}<>'];
const EDGE_NUMBERS = [0, 1, 2, 3, -1, 10, 100, 0.5, 255, 1000];
const BOOLEANS = [atom('boolean', 'true'), atom('boolean', 'false')];
const ODD_VALUES = [
  ...BOOLEANS,
  ...['undefined', 'null', 'NaN', 'Infinity'].map((name) => atom(name)),
  ...['(value) => value', '(value) => {}', '() => true', 'async (value) => value'].map(callback),
  callback('(value, done) => done(null, value)'),
  atom('Date', 'new Date(0)'),
  atom('regexp', '/a/'),
  ...[array(), object(), array(text('a'), text('b')), array(number(1), number(2)), object(['a', number(1)])],
];

function word<Kind extends keyof Vocabulary>(kind: Kind, m: Materials): Vocabulary[Kind][number] | undefined {
  const from = m.random() < 0.5 && m.changed[kind].length > 0 ? m.changed : m.nearby;
  return pick<string | number>(m.random, from[kind]);
}

function token(m: Materials): string {
  const sources = [word('strings', m), word('strings', m), pick(m.random, PUNCTUATION), pick(m.random, EDGE_TEXTS)];
  return (m.random() < 0.05 ? pick(m.random, AWKWARD_KEYS) : pick(m.random, sources)) ?? '';
}

function varyText(old: string, m: Materials): string {
  const parts = old.match(/\w+|./gsu) ?? [];
  const [at, other] = [below(m.random, parts.length + 1), below(m.random, parts.length + 1)];
  const splice = (remove: number, ...added: string[]): string => parts.toSpliced(at, remove, ...added).join('');
  const edits = [
    () => token(m),
    () => splice(0, token(m)),
    () => splice(0, token(m)),
    () => splice(1, token(m)),
    () => splice(1),
    () => splice(0, ...parts.slice(Math.min(at, other), Math.max(at, other))),
    () => splice(1, (parts[at] ?? '').toUpperCase()),
    () => old + token(m),
    () => token(m) + old,
    () => parts.slice(0, at).join(''),
    () => pick(m.random, [old.toLowerCase(), ` ${old} `, `${old}\n${old}`]),
  ];
  return (pick(m.random, edits)?.() ?? old).slice(0, MAX_TEXT);
}

/** A value with no example to follow. */
export function invent(m: Materials): Value {
  const makers = [
    () => text(token(m)),
    () => text(varyText(token(m), m)),
    () => number(word('numbers', m) ?? 1),
    () => pick(m.random, ODD_VALUES),
    () => pick(m.random, ODD_VALUES),
    () => object([word('keys', m) ?? 'a', invent(m)]),
  ];
  return pick(m.random, makers)?.() ?? text('');
}

export function fillUnknown(value: Value, m: Materials): Value {
  return mapValue(value, (part) => (part.kind === 'unknown' ? invent(m) : part));
}

function like(examples: Value[], m: Materials): Value {
  // A result's number means nothing outside its own probe.
  const example = pick(m.random, examples) ?? invent(m);
  return mapValue(example, (part) => (part.kind === 'unknown' || part.kind === 'result' ? invent(m) : part));
}

function varyItems(items: Value[], examples: Value[], m: Materials): Value[] {
  const [at, roll] = [below(m.random, items.length), m.random()];
  const item = items[at];
  if (!item || roll < 0.25)
    return items.toSpliced(below(m.random, items.length + 1), 0, like([...examples, ...items], m));
  if (roll < 0.4) return items.toSpliced(at, 1);
  return roll < 0.45 ? items.toReversed() : items.with(at, varyValue(item, examples, m));
}

function varyEntries(entries: [string, Value][], examples: Value[], m: Materials): [string, Value][] {
  const [at, roll] = [below(m.random, entries.length), m.random()];
  const entry = entries[at];
  if (!entry || roll < 0.35) {
    const key = (m.random() < 0.7 && pick(m.random, keysOf(examples))) || word('keys', m) || 'a';
    const known = fieldsOf(examples, key);
    return [
      ...entries.filter(([name]) => name !== key),
      [key, like(known.length > 0 ? known : [...BOOLEANS, invent(m)], m)],
    ];
  }
  if (roll < 0.5) return entries.toSpliced(at, 1);
  const renamed = varyText(entry[0], m);
  if (roll < 0.56 && !entries.some(([name]) => name === renamed)) return entries.with(at, [renamed, entry[1]]);
  return entries.with(at, [entry[0], varyValue(entry[1], fieldsOf(examples, entry[0]), m)]);
}

function varyValue(value: Value, examples: Value[], m: Materials): Value {
  const roll = m.random();
  if (roll < 0.07) return pick(m.random, [invent(m), array(value)]) ?? value;
  if (roll < 0.17) return like(examples, m);
  switch (value.kind) {
    case 'string':
      return text(varyText(value.text, m));
    case 'number': {
      const near = [value.number + 1, value.number - 1, value.number * 2, below(m.random, 100)];
      return number(pick(m.random, [word('numbers', m), pick(m.random, EDGE_NUMBERS), pick(m.random, near)]) ?? 0);
    }
    case 'array':
      return array(...varyItems(value.items, itemsOf(examples), m));
    case 'object':
      if (roll < 0.22) return { ...value, form: roll < 0.195 ? 'frozen' : 'bare' };
      return { ...value, entries: varyEntries(value.entries, examples, m) };
    case 'atom':
      return value.type === 'boolean' ? atom('boolean', String(value.code !== 'true')) : like(examples, m);
    default:
      return like(examples, m);
  }
}

/** Calls one of the methods that the result of step `on` has, with arguments like those of its examples. */
function extend(probe: Probe, on: number, methods: string[], m: Materials): Probe {
  const name = pick(m.random, methods);
  const callee = { on, path: name ? [name] : [] };
  const example = pick(m.random, m.shapes.callsOf(probe.target, callee));
  const args = example?.map((arg) => like([arg], m)) ?? Array.from({ length: below(m.random, 3) }, () => invent(m));
  return { ...probe, steps: [...probe.steps, { ...callee, args }] };
}

/** One random change to a probe. `methods` lists, for each step that has run, what can be called on its result. */
export function vary(probe: Probe, methods: (string[] | undefined)[], m: Materials): Probe {
  const receiver = pick(
    m.random,
    [...methods.keys()].filter((n) => methods[n]),
  );
  if (receiver !== undefined && probe.steps.length < MAX_STEPS && m.random() < 0.35) {
    return extend(probe, receiver, methods[receiver] ?? [], m);
  }
  const index = below(m.random, probe.steps.length);
  const step = probe.steps[index];
  if (!step) return probe;
  const calls = m.shapes.callsOf(probe.target, step);
  const at = m.random() < 0.15 ? step.args.length : below(m.random, step.args.length);
  const [arg, examples] = [step.args[at], calls.flatMap((args) => args[at] ?? [])];
  if (!arg) return at > 5 ? probe : withArgs(probe, index, [...step.args, like(examples, m)]);
  if (m.random() < 0.04) return withArgs(probe, index, step.args.slice(0, -1));
  return withArgs(probe, index, step.args.with(at, varyValue(arg, examples, m)));
}
