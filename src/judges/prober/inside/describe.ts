import { createHash } from 'node:crypto';
import { types } from 'node:util';
import { quote } from '../render.ts';

const MAX_DEPTH = 8;
const MAX_NODES = 2000;
const MAX_YIELDED = 20;
const MAX_LENGTH = 1500;

export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  // Some libraries make their dictionaries from an empty prototype of their own.
  const emptyPrototype = prototype && !Object.getPrototypeOf(prototype) && Reflect.ownKeys(prototype).length === 0;
  return prototype === null || prototype === Object.prototype || emptyPrototype;
}

function yielded(iterator: Iterable<unknown>): unknown[] {
  const items: unknown[] = [];
  for (const item of iterator) if (items.push(item) >= MAX_YIELDED) break;
  return items;
}

/** Harmless refactors change an instance's fields and class, so only what it says of itself counts. */
function describeInstance(value: object): string {
  const speaks = typeof value.toString === 'function' && value.toString !== Object.prototype.toString;
  return speaks ? `<instance ${quote(String(value))}>` : '<instance>';
}

function shorten(text: string): string {
  if (text.length <= MAX_LENGTH) return text;
  return `${text.slice(0, MAX_LENGTH)}… #${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;
}

/** What a caller can rely on in a value, as text. It runs no getter, and ignores the order of keys. */
export function describe(root: unknown): string {
  let nodes = 0;

  function visit(value: unknown, parents: object[]): string {
    if (typeof value === 'string') return quote(value);
    if (typeof value === 'function') return '<function>';
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (parents.includes(value)) return '<circular>';
    if (parents.length > MAX_DEPTH || ++nodes > MAX_NODES) return '…';
    const inner = (child: unknown): string => visit(child, [...parents, value]);
    const list = (items: unknown[]): string => `[${Array.from(items.slice(0, MAX_NODES), inner).join(', ')}]`;

    if (Array.isArray(value)) return list(value);
    if (value instanceof Error) return `${value.name}: ${value.message}`;
    if (types.isDate(value)) return `Date(${value.toJSON()})`;
    if (types.isRegExp(value)) return '<regular expression>';
    if (types.isMap(value)) return `Map ${list([...value])}`;
    if (types.isSet(value)) return `Set ${list([...value])}`;
    if (types.isTypedArray(value)) return `Bytes [${value.subarray(0, MAX_NODES).join(', ')}]`;
    if (types.isGeneratorObject(value) && Symbol.iterator in value) return list(yielded(value));
    if (!isPlain(value)) return describeInstance(value);
    const fields = Object.keys(value)
      .sort()
      .map((key) => {
        const field = Object.getOwnPropertyDescriptor(value, key);
        return `${/^\w+$/.test(key) ? key : quote(key)}: ${field?.get ? '<getter>' : inner(field?.value)}`;
      });
    return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
  }

  try {
    return shorten(visit(root, []));
  } catch {
    return '<unreadable>';
  }
}
