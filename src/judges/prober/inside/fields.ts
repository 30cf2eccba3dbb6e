import { types } from 'node:util';
import { describe, isPlain } from './describe.ts';

const MAX_OBJECTS = 24;
const MAX_FIELDS = 80;
const PUBLIC_NAME = /^[a-zA-Z\d]\w*$/;

function canOpen(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !types.isProxy(value) && !ArrayBuffer.isView(value);
}

/**
 * What `describe` leaves out: the public fields of the instances that a program's first and last steps returned, nearest
 * first. A harmless refactor may change them, so they are only leads. It runs no getter.
 */
export function fieldsOf(results: unknown[]): Record<string, string> | undefined {
  const fields: [string, string][] = [];
  const queue = [results.length - 1, 0].map((step) => ({ path: `${step}`, value: results[step], inside: false }));
  const opened = new Set<object>();
  for (const { path, value, inside } of queue) {
    if (!canOpen(value) || opened.has(value)) continue;
    if (opened.add(value).size > MAX_OBJECTS || fields.length > MAX_FIELDS) break;
    const hidden = inside || !(Array.isArray(value) || isPlain(value) || value instanceof Error);
    // Callers use what a plain result inherits, and `describe` does not tell whether it inherits anything.
    if (!path.includes('.') && isPlain(value)) fields.push([`${path}.hasOwnProperty`, `${value instanceof Object}`]);
    const names = Array.isArray(value) ? ['length', '0', '1', '2', '3'] : Object.keys(value).slice(0, MAX_FIELDS);
    for (const name of names) {
      const field: unknown = PUBLIC_NAME.test(name) ? Object.getOwnPropertyDescriptor(value, name)?.value : undefined;
      if (canOpen(field)) queue.push({ path: `${path}.${name}`, value: field, inside: hidden });
      else if (hidden && field !== undefined && typeof field !== 'function')
        fields.push([`${path}.${name}`, describe(field)]);
    }
  }
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}
