import { isDeepStrictEqual } from 'node:util';
import type { Answer } from '../../driver/plan.ts';

const MAX_DEPTH = 100;

function kindOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** Word by word, or by their common start and end where the base's two texts differ in length. */
function textAgrees(texts: string[]): boolean {
  const [a = [], b = [], head = []] = texts.map((text) => text.split(/[\s"'<>,;]+/));
  if (a.length === b.length) return head.length === a.length && a.every((word, n) => word !== b[n] || word === head[n]);
  const startsAlike = (x: string[], y: string[], z: string[]): boolean => {
    const parting = x.findIndex((word, n) => word !== y[n]);
    return x.slice(0, parting < 0 ? x.length : parting).every((word, n) => word === z[n]);
  };
  return startsAlike(a, b, head) && startsAlike(a.toReversed(), b.toReversed(), head.toReversed());
}

/** Whether the head has all that the base's two values have in common. */
function agrees(a: unknown, b: unknown, head: unknown, depth = 0): boolean {
  if (depth > MAX_DEPTH || kindOf(a) !== kindOf(b)) return true;
  if (kindOf(a) !== kindOf(head)) return false;
  if (typeof a === 'string') return a === b ? a === head : textAgrees([a, b, head] as string[]);
  if (typeof a !== 'object' || a === null) return a !== b || a === head;
  const [x, y, z] = [a, b, head].map((value) => new Map(Object.entries(value as object)));
  const shared = [...(x?.keys() ?? [])].filter((key) => y?.has(key));
  if (x?.size === y?.size && x?.size !== z?.size) return false;
  return shared.every((key) => z?.has(key) && agrees(x?.get(key), y?.get(key), z?.get(key), depth + 1));
}

function parsed(answer: Answer): unknown {
  try {
    return { ...answer, body: JSON.parse(answer.body) };
  } catch {
    return answer;
  }
}

/** What differs between two runs of the base, such as a date or an id, is no difference. */
export function isSameAnswer(base: Answer, baseAgain: Answer, head: Answer): boolean {
  return isDeepStrictEqual(base, head) || agrees(parsed(base), parsed(baseAgain), parsed(head));
}
