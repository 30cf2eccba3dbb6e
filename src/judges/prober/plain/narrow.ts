import { ABSENT, type Gap, gapBetween } from '../gap.ts';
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

type Assertion = Omit<Claim, 'part'>;

/** Up to this length, a value is clearer whole. */
const SHORT = 60;
const CONTEXT = 12;

function shortLiteralOf(shown: Shown): string | undefined {
  if ('cut' in shown && shown.cut) return undefined;
  if (shown.kind === 'string') return quote(shown.text);
  if (shown.kind === 'primitive') return shown.code;
  if (shown.kind === 'object') return shown.fields.size === 0 ? '{}' : undefined;
  if (shown.kind !== 'list' || shown.maker) return undefined;
  const items = shown.items.map(shortLiteralOf);
  const literal = `[${items.join(', ')}]`;
  return items.includes(undefined) || literal.length > SHORT ? undefined : literal;
}

/** The text around the first difference, if the head's text lacks it. */
function lostPiece(base: string, head: string): string | undefined {
  let at = 0;
  while (at < base.length && base[at] === head[at]) at++;
  const around = (reach: number): string => base.slice(Math.max(0, at - reach), at + reach);
  return [CONTEXT, CONTEXT * 3].map(around).find((piece) => !head.includes(piece));
}

const equal = (left: string, right: string, expected = right): Assertion => ({
  code: `assert.equal(${left}, ${right});`,
  expected,
});
const truthy = (condition: string, expected: string): Assertion => ({ code: `assert.ok(${condition});`, expected });

function assertText(actual: string, base: Shown & { kind: 'string' }, head: Shown): Assertion | undefined {
  const isLong = base.cut || base.text.length > SHORT;
  if (isLong && head.kind !== 'string') return equal(`typeof ${actual}`, "'string'", 'a string');
  const piece = isLong && head.kind === 'string' ? lostPiece(base.text, head.text) : undefined;
  if (piece) return truthy(`${actual}.includes(${quote(piece)})`, `text with ${quote(piece)}`);
  return base.cut || (head.kind === 'string' && head.cut) ? undefined : equal(actual, quote(base.text));
}

function assertOn(actual: string, base: Shown, head: Shown): Assertion | undefined {
  if (base.kind === 'unknown') return undefined;
  if (base.kind === 'primitive') return equal(actual, base.code);
  if (base.kind === 'string') return assertText(actual, base, head);
  if (base.kind === 'opaque') {
    if (base.label === 'function') return equal(`typeof ${actual}`, "'function'", 'a function');
    if (base.text === undefined) return truthy(`${actual} instanceof Object`, 'an object');
    return equal(base.label === 'date' ? `${actual}.toJSON()` : `String(${actual})`, quote(base.text));
  }
  const literal = shortLiteralOf(base);
  if (literal !== undefined) return { code: `assert.deepEqual(${actual}, ${literal});`, expected: literal };
  if (base.kind === 'object') return narrow(actual, base, { kind: 'object', fields: new Map() });
  if (head.kind === 'list' && head.maker === base.maker) {
    const { length } = base.items;
    return equal(
      `${base.maker ? `[...${actual}]` : actual}.length`,
      `${length}`,
      `${length} ${length === 1 ? 'item' : 'items'}`,
    );
  }
  const maker = base.maker === 'Bytes' ? 'Uint8Array' : base.maker;
  return maker ? truthy(`${actual} instanceof ${maker}`, `a ${maker}`) : truthy(`Array.isArray(${actual})`, 'an array');
}

function follow(root: string, path: Gap['path']): string {
  return path.reduce((code, { owner, key }) => {
    if (owner.kind !== 'list') return member(code, `${key}`);
    return `${owner.maker && root ? `[...${code}]` : code}[${key}]`;
  }, root);
}

/** Asserts the part of `actual` in which the head differs most, and no more. Undefined: none is known to differ. */
export function narrow(actual: string, base: Shown, head: Shown): Claim | undefined {
  const gap = gapBetween(base, head);
  if (!gap) return undefined;
  const list = gap.path.findIndex(({ owner }) => owner.kind === 'list' && shortLiteralOf(owner) !== undefined);
  const isMissing = gap.base === ABSENT || (gap.head === ABSENT && shortLiteralOf(gap.base) === 'undefined');
  const path = gap.path.slice(0, list >= 0 ? list : isMissing ? -1 : undefined);
  const [code, key, had] = [follow(actual, path), `${gap.path.at(-1)?.key}`, gap.base !== ABSENT];
  const assertion =
    list < 0 && isMissing
      ? equal(`${quote(key)} in ${code}`, `${had}`, `an object ${had ? 'with' : 'without'} ${key}`)
      : assertOn(code, gap.path[list]?.owner ?? gap.base, gap.head);
  const inner = (assertion as Partial<Claim> | undefined)?.part;
  return assertion && { ...assertion, part: `${follow('', path)}${inner ? `.${inner}` : ''}`.replace(/^\./, '') };
}
