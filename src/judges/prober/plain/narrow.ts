import { quote } from '../render.ts';
import { member } from './names.ts';
import type { Shown } from './shown.ts';

/** One assertion, and what it says in words. */
export interface Claim {
  code: string;
  /** The way from the whole value to the part that is asserted, as in `items[0].price`. */
  part: string;
  expected: string;
}

/** Up to this length, a value is clearer whole. */
const SHORT = 60;
const CONTEXT = 12;

function literalOf(shown: Shown): string | undefined {
  if ('cut' in shown && shown.cut) return undefined;
  if (shown.kind === 'string') return quote(shown.text);
  if (shown.kind === 'primitive') return shown.code;
  if (shown.kind === 'object') return shown.fields.size === 0 ? '{}' : undefined;
  if (shown.kind !== 'list' || shown.maker) return undefined;
  const items = shown.items.map(literalOf);
  return items.includes(undefined) ? undefined : `[${items.join(', ')}]`;
}

/** The text around the first difference, if the head's text lacks it. */
function lostPiece(base: string, head: string): string | undefined {
  let at = 0;
  while (at < base.length && base[at] === head[at]) at++;
  const around = (reach: number): string => base.slice(Math.max(0, at - reach), at + reach);
  return [CONTEXT, CONTEXT * 3].map(around).find((piece) => !head.includes(piece));
}

const ABSENT: Shown = { kind: 'opaque', label: 'absent' };

/** Asserts the first part of `actual` in which the head differs, and no more. Undefined: none is known to differ. */
export function narrow(actual: string, base: Shown, head: Shown, part = ''): Claim | undefined {
  if (base.kind === 'unknown' || head.kind === 'unknown') return undefined;
  const claim = (code: string, expected: string): Claim => ({ code, part: part.replace(/^\./, ''), expected });
  const equal = (left: string, right: string, words = right): Claim => claim(`assert.equal(${left}, ${right});`, words);
  const literal = literalOf(base);
  if (literal !== undefined && literal === literalOf(head)) return undefined;

  if (base.kind === 'primitive') return equal(actual, base.code);
  if (base.kind === 'string') {
    const isLong = base.cut || base.text.length > SHORT;
    if (isLong && head.kind !== 'string') return equal(`typeof ${actual}`, "'string'", 'a string');
    const piece = isLong && head.kind === 'string' ? lostPiece(base.text, head.text) : undefined;
    if (piece) return claim(`assert.ok(${actual}.includes(${quote(piece)}));`, `text with ${quote(piece)}`);
    const isCut = base.cut || (head.kind === 'string' && head.cut);
    return isCut ? undefined : equal(actual, quote(base.text));
  }
  if (base.kind === 'opaque') {
    if (head.kind === 'opaque' && head.label === base.label && head.text === base.text) return undefined;
    if (base.label === 'function') return equal(`typeof ${actual}`, "'function'", 'a function');
    if (base.text === undefined) return claim(`assert.ok(${actual} instanceof Object);`, 'an object');
    return equal(base.label === 'date' ? `${actual}.toJSON()` : `String(${actual})`, quote(base.text));
  }
  if (literal !== undefined && literal.length <= SHORT && !(base.kind === 'object' && head.kind === 'object')) {
    return claim(`assert.deepEqual(${actual}, ${literal});`, literal);
  }

  if (base.kind === 'list') {
    const list = base.maker ? `[...${actual}]` : actual;
    if (head.kind !== 'list' || head.maker !== base.maker) {
      if (!base.maker) return claim(`assert.ok(Array.isArray(${actual}));`, 'an array');
      const maker = base.maker === 'Bytes' ? 'Uint8Array' : base.maker;
      return claim(`assert.ok(${actual} instanceof ${maker});`, `a ${maker}`);
    }
    const { length } = base.items;
    if (!base.cut && !head.cut && length !== head.items.length) {
      return equal(`${list}.length`, `${length}`, `${length} ${length === 1 ? 'item' : 'items'}`);
    }
    const pairs = base.items.slice(0, head.items.length);
    return pairs.map((item, n) => narrow(`${list}[${n}]`, item, head.items[n] as Shown, `${part}[${n}]`)).find(Boolean);
  }

  const others = head.kind === 'object' ? head : { fields: new Map<string, Shown>(), cut: false };
  const has = (key: string, is: boolean): Claim =>
    equal(`${quote(key)} in ${actual}`, `${is}`, `an object ${is ? 'with' : 'without'} ${key}`);
  for (const [key, field] of base.fields) {
    const other = others.fields.get(key) ?? (others.cut ? undefined : ABSENT);
    if (other === ABSENT && literalOf(field) === 'undefined') return has(key, true);
    const found = other && narrow(member(actual, key), field, other, member(part, key));
    if (found) return found;
  }
  // A new field comes last, since it is the likeliest to be meant.
  const added = base.cut ? undefined : [...others.fields.keys()].find((key) => !base.fields.has(key));
  return added === undefined ? undefined : has(added, false);
}
