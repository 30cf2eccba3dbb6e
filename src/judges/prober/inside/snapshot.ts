import { types } from 'node:util';

const MAX_OBJECTS = 40;
const MAX_FIELDS = 300;
const MAX_DEPTH = 3;

type Fields = Record<string, unknown>;

function dataFields(owner: object): string[] {
  return Object.keys(owner).filter((name) => Object.getOwnPropertyDescriptor(owner, name)?.writable);
}

/**
 * Remembers the data that a module exports, such as its defaults or a ready-made instance. The function that it gives
 * puts that back, so that one probe's settings do not reach the next. State in closures is beyond it.
 */
export function snapshot(subject: unknown): () => void {
  const queue = [{ value: subject, depth: 0 }];
  const saved = new Map<Fields, { size: number; fields: [string, unknown][] }>();
  for (const { value, depth } of queue) {
    const canHold = (typeof value === 'object' && value !== null) || (typeof value === 'function' && depth === 0);
    if (!canHold || saved.has(value as Fields) || types.isProxy(value) || ArrayBuffer.isView(value)) continue;
    const size = Object.keys(value).length;
    if (saved.size >= MAX_OBJECTS || size > MAX_FIELDS) continue;
    const fields = dataFields(value).map((name): [string, unknown] => [name, (value as Fields)[name]]);
    saved.set(value as Fields, { size, fields });
    if (depth < MAX_DEPTH) queue.push(...fields.map(([, field]) => ({ value: field, depth: depth + 1 })));
  }
  return () => {
    for (const [owner, { size, fields }] of saved) {
      for (const [name, field] of fields) if (owner[name] !== field) Reflect.set(owner, name, field);
      if (Array.isArray(owner)) Reflect.set(owner, 'length', Math.min(owner.length, size));
      else if (Object.keys(owner).length > size) {
        const known = new Set(fields.map(([name]) => name));
        for (const name of dataFields(owner)) if (!known.has(name)) Reflect.deleteProperty(owner, name);
      }
    }
  };
}
