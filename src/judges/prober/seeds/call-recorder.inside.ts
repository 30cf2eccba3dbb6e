// Runs inside the tests' own realm, so it takes what it needs at once and runs no getter, trap or `toJSON`.
import { closeSync, fstatSync, openSync, writeSync } from 'node:fs';
import { types } from 'node:util';
import { CALLS_REPORT, FUNCTION_TEXT, MAX_LINE, MAX_REPORT_BYTES, MAX_STEPS, type Recording } from './recording.ts';

const MAX_LOOKS = 2000;
const MAX_KEPT = 150;
const MAX_PARTS = 200;
const MAX_ITEMS = 40;
const MAX_TEXT = 2000;
const MAX_DEPTH = 5;
const UNKNOWN = 'unknown';

const { stringify } = JSON;
const [open, write, stat, close] = [openSync, writeSync, fstatSync, closeSync];
const report = `${process.env.PAIR_VERIFY_OUT}/${CALLS_REPORT}`;
const sites = new Map<string, { looks: number; lines: Set<string> }>();
const histories = new WeakMap<object, Recording['calls']>();
const busy = new WeakSet<object>();
let partsLeft = 0;

function fieldOf(owner: object, key: string, depth: number): string {
  const field = Object.getOwnPropertyDescriptor(owner, key);
  return field && 'value' in field ? literal(field.value, depth + 1) : UNKNOWN;
}

function objectLiteral(value: object, depth: number): string {
  if (types.isRegExp(value)) {
    const isPlain = Reflect.ownKeys(value).length === 1 && Object.hasOwn(Object.getPrototypeOf(value), 'compile');
    return isPlain ? RegExp.prototype.toString.call(value) : UNKNOWN;
  }
  if (Array.isArray(value)) {
    if (value.length > MAX_ITEMS) return UNKNOWN;
    return `[${Array.from({ length: value.length }, (_, n) => fieldOf(value, `${n}`, depth)).join(',')}]`;
  }
  const parent = Object.getPrototypeOf(value);
  if (parent && (types.isProxy(parent) || Object.getPrototypeOf(parent))) return UNKNOWN;
  const keys = Object.keys(value);
  if (keys.length > MAX_ITEMS) return UNKNOWN;
  return `{${keys.map((key) => `${stringify(key)}:${fieldOf(value, key, depth)}`).join(',')}}`;
}

function literal(value: unknown, depth: number): string {
  if (partsLeft-- < 0 || depth > MAX_DEPTH || typeof value === 'symbol' || types.isProxy(value)) return UNKNOWN;
  if (typeof value === 'string') return value.length > MAX_TEXT ? UNKNOWN : stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function')
    return `${FUNCTION_TEXT}(${literal(Function.prototype.toString.call(value), depth)})`;
  return typeof value === 'object' && value !== null ? objectLiteral(value, depth) : String(value);
}

function save(line: string): void {
  const file = open(report, 'a');
  try {
    if (stat(file).size < MAX_REPORT_BYTES) write(file, `${line}\n`);
  } finally {
    close(file);
  }
}

/** Notes a call as it starts. The result is to be called as it ends. */
export function enter(site: string, self: unknown, given: ArrayLike<unknown>): ((threw: boolean) => void) | undefined {
  const seen = sites.get(site) ?? { looks: 0, lines: new Set<string>() };
  sites.set(site, seen);
  const isMethod = site.includes('"role":"method"');
  const owner = typeof self === 'object' && self !== null ? self : undefined;
  const earlier = isMethod ? owner && histories.get(owner) : [];
  // What an object calls on itself is no step of its user's.
  if (!earlier || (isMethod && owner && busy.has(owner))) return undefined;
  if (seen.looks++ > MAX_LOOKS) {
    if (owner) histories.delete(owner);
    return undefined;
  }
  partsLeft = MAX_PARTS;
  const calls = [...earlier, { site, args: literal(Array.from(given), 0) }];
  if (owner) busy.add(owner);
  let ended = false;
  return (threw) => {
    if (ended) return;
    ended = true;
    try {
      if (owner) busy.delete(owner);
      if (owner && !threw && calls.length < MAX_STEPS) histories.set(owner, calls);
      const line = stringify({ calls, threw });
      if (line.length > MAX_LINE || seen.lines.size >= MAX_KEPT || seen.lines.has(line)) return;
      seen.lines.add(line);
      save(line);
    } catch {
      // A lost seed must not fail a test.
    }
  };
}
