import { array, BOOLEANS, callback, mapValue, number, object, text, type Value } from '../probe.ts';
import { pick } from '../random.ts';
import type { Materials } from './materials.ts';
import { ASSORTED, BUILT_INS, CALLBACKS, EDGE_NUMBERS, LISTS, RECORDS } from './samples.ts';
import { token, wholeText, word } from './texts.ts';

type Maker = (m: Materials) => Value | undefined;

const among =
  (values: Value[]): Maker =>
  (m) =>
    pick(m.random, values);
const aText: Maker = (m) => text(m.random() < 0.8 ? wholeText(m) : token(m));
const aNumber: Maker = (m) => number((m.random() < 0.5 && word('numbers', m)) || (pick(m.random, EDGE_NUMBERS) ?? 0));
const aRecord: Maker = (m) =>
  m.random() < 0.7 ? pick(m.random, RECORDS) : object([word('keys', m) ?? 'a', invent(m)]);
const someOptions: Maker = (m) => (m.random() < 0.3 ? object() : object(anOption(m)));

/** What a parameter or variable of such a name usually holds. The first that matches counts. */
const BY_NAME: [RegExp, Maker][] = [
  [/^(cb|callback|done|next)$/i, () => callback('(error, value) => {}')],
  [
    /^(fn?|func\w*)$|(fn|function|callback|handler|listener|iterat(or|ee)|predicate|mapper|task|worker)$/i,
    among(CALLBACKS),
  ],
  [/(opt(ion)?s?|config|settings)$/i, someOptions],
  [/(domain|host(name)?)$/i, () => text('www.example.com')],
  [/(url|uri|href|origin)$/i, () => text('https://example.com/a?b=1')],
  [/(date|time)$/i, among(BUILT_INS.slice(0, 2))],
  [/(buf(fer)?|bytes)$/i, among(BUILT_INS.slice(4, 6))],
  [/(obj(ect)?|target|record|defaults|context|schema)\d?$/i, aRecord],
  [/(arr(ay)?|list|items|values|coll(ection)?|iterable|args)\d?$/i, among(LISTS)],
  [/^[nixy]$|(num(ber)?|count|size|len(gth)?|index|limit|ms|width|start|end|min|max|amount)$/i, aNumber],
  [/^s$|(str(ing)?|te?xt|src|source|input|path|name|key|pattern|html|xml|css|code|content)\d?$/i, aText],
];
const ANYTHING = [
  aText,
  aText,
  aText,
  aNumber,
  aNumber,
  aRecord,
  ...[LISTS, ASSORTED, CALLBACKS, BUILT_INS].map(among),
];

/** A value with no example to follow. */
export function invent(m: Materials, hint = ''): Value {
  const named = m.random() < 0.85 ? BY_NAME.find(([name]) => name.test(hint))?.[1] : undefined;
  return (named ?? pick(m.random, ANYTHING))?.(m) ?? text('');
}

/** An option that the source reads, with a value that it looks for. */
export function anOption(m: Materials): [string, Value] {
  const key = pick(m.random, m.random() < 0.5 && m.hotOptions.length > 0 ? m.hotOptions : [...m.options.keys()]);
  const name = key ?? word('keys', m) ?? 'a';
  return [name, optionValue(name, m)];
}

export function optionValue(name: string, m: Materials): Value {
  const known = m.options.get(name) ?? [];
  if (known.length > 0 && m.random() < 0.8) return like(known, m);
  return m.random() < 0.5 ? like(BOOLEANS, m) : invent(m, name);
}

export function fillUnknown(value: Value, m: Materials): Value {
  return mapValue(value, (part) => (part.kind === 'unknown' ? invent(m, part.hint) : part));
}

/** One of the examples, made whole. A result's number means nothing outside its own probe. */
export function like(examples: Value[], m: Materials): Value {
  const example = pick(m.random, examples) ?? invent(m);
  return mapValue(fillUnknown(example, m), (part) => (part.kind === 'result' ? invent(m) : part));
}

export function wrapped(value: Value, m: Materials): Value {
  return m.random() < 0.7 ? array(value) : object(['a', value]);
}
