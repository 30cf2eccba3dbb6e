import { type Secret, scan } from './scan.ts';

export type { Secret };

type Span = Pick<Secret, 'start' | 'end'>;

export const MASK = '[masked]';
/** Our line numbers, or the sign of a plain diff. */
const LINE_PREFIX = /^(?:[ \d+-]{1,12}\||[+-](?!----[BE]))/gm;
const SHORTEST_VALUE = 8;
const LONGEST_PIECE = 64;
/** A password such as `postgres` is also a word of the code, and a key's first line is the same in every key. */
const COMMON_TEXT = /^[a-z]{1,15}$|^-----[A-Z ]+-----$/;

/** Spaces take the prefixes' place, so that a private key reads as one piece and every offset stays. */
function withoutPrefixes(text: string): string {
  return text.replace(LINE_PREFIX, (prefix) => ' '.repeat(prefix.length));
}

function inOrder<T extends Span>(spans: T[]): T[] {
  return spans.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Credentials in a file or a diff, in order. `text.slice(start, end)` is the value. */
export async function findSecrets(text: string): Promise<Secret[]> {
  const found = inOrder(await scan(withoutPrefixes(text)));
  return found.filter(({ start }, n) => start !== found[n - 1]?.start);
}

function splitByLine(text: string, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(/\S[^\r\n]*/g)].map(({ index, 0: line }) => ({
    start: start + index,
    end: start + index + line.length,
  }));
}

/** A long value is looked for in pieces, which bounds the work at each place of the text. */
function piecesOf(value: string): string[] {
  return Array.from({ length: Math.ceil(value.length / LONGEST_PIECE) }, (_, n) =>
    value.slice(0, (n + 1) * LONGEST_PIECE).slice(-LONGEST_PIECE),
  );
}

/** One pass over the text, however many values there are. */
function occurrences(text: string, values: Set<string>): Span[] {
  const lengthsByOpening = new Map<string, Set<number>>();
  for (const value of values) {
    const opening = value.slice(0, SHORTEST_VALUE);
    lengthsByOpening.set(opening, (lengthsByOpening.get(opening) ?? new Set<number>()).add(value.length));
  }
  const spans: Span[] = [];
  for (let start = 0; start < text.length; start++) {
    for (const length of lengthsByOpening.get(text.slice(start, start + SHORTEST_VALUE)) ?? []) {
      if (values.has(text.slice(start, start + length))) spans.push({ start, end: start + length });
    }
  }
  return spans;
}

/** Replaces each secret, every other occurrence of its value, and the `known` values. Lines and their prefixes stay where they are. */
export async function maskSecrets(text: string, known: string[] = []): Promise<string> {
  const bare = withoutPrefixes(text);
  const found = (await scan(bare)).flatMap((secret) => splitByLine(bare, secret));
  if (found.length + known.length === 0) return text;
  const values = [
    ...found.map(({ start, end }) => text.slice(start, end)),
    ...known.flatMap((value) => value.split('\n')),
  ].filter((value) => value.length >= SHORTEST_VALUE && !COMMON_TEXT.test(value));
  let masked = '';
  let done = 0;
  for (const { start, end } of inOrder([...found, ...occurrences(text, new Set(values.flatMap(piecesOf)))])) {
    if (start > done || masked === '') masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
