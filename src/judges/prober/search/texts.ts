import { below, pick } from '../random.ts';
import type { Materials } from './materials.ts';
import { AWKWARD_KEYS, CONSTRUCTS, FORMATS, PAIRS, TOKENS } from './samples.ts';

const MAX_TEXT = 1500;

type Words = Pick<Materials['changed'], 'strings' | 'numbers' | 'keys'>;

/** From the changed lines half of the time. */
export function word<Kind extends keyof Words>(kind: Kind, m: Materials): Words[Kind][number] | undefined {
  const from = m.random() < 0.5 && m.changed[kind].length > 0 ? m.changed : m.nearby;
  return pick<string | number>(m.random, from[kind]);
}

/** Words, numbers, and single other characters. */
export function piecesOf(text: string): string[] {
  return text.match(/\p{L}+|\d+|./gsu) ?? [];
}

export function token(m: Materials): string {
  const roll = m.random();
  if (roll < 0.03) return pick(m.random, AWKWARD_KEYS) ?? '';
  if (roll < 0.07) return (word('strings', m) ?? '').replace(/[^\w\u0080-\uffff]/g, (sign) => `%${hex(sign)}`);
  if (roll < 0.13) return pick(m.random, CONSTRUCTS) ?? '';
  if (roll < 0.16) return String(word('numbers', m) ?? 0);
  return (roll < 0.5 && word('strings', m)) || (pick(m.random, TOKENS) ?? '');
}

function hex(sign: string): string {
  return sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
}

/** A whole input: from the docs and tests, or in an everyday format. */
export function wholeText(m: Materials): string {
  return (m.random() < 0.6 && pick(m.random, m.texts)) || (pick(m.random, FORMATS) ?? '');
}

/** A word becomes one that the source knows, such as a keyword, which leaves the text around it well formed. */
function swapWord(parts: string[], m: Materials): string {
  const words = [...parts.keys()].filter((n) => /^[\p{L}\d]/u.test(parts[n] ?? ''));
  const known = [word('strings', m), word('strings', m), word('keys', m)].find((one) => /^\w[\w-]+$/.test(one ?? ''));
  return parts.toSpliced(pick(m.random, words) ?? 0, 1, known ?? token(m)).join('');
}

/** Joins two neighbours, by dropping all that parts them. */
function dropSpaces(parts: string[], from: number): string {
  return (
    parts.slice(0, from).join('') +
    parts
      .slice(from)
      .join('')
      .replace(/\s+(\W\s+)?/, '')
  );
}

export function varyText(old: string, m: Materials): string {
  const parts = piecesOf(old);
  const at = below(m.random, parts.length + 1);
  const span = 1 + below(m.random, m.random() < 0.6 ? 3 : parts.length);
  const [part = '', range] = [parts[at], parts.slice(at, at + span).join('')];
  const splice = (remove: number, ...added: string[]): string => parts.toSpliced(at, remove, ...added).join('');
  const borrowed = (): string => {
    const other = piecesOf(wholeText(m));
    const from = below(m.random, other.length);
    return other.slice(from, from + 1 + below(m.random, 8)).join('');
  };
  const edits = [
    () => token(m),
    () => wholeText(m),
    () => splice(0, token(m)),
    () => splice(0, token(m)),
    () => splice(0, token(m), token(m)),
    () => splice(1, token(m)),
    () => splice(1, part.slice(0, part.length / 2), token(m), part.slice(part.length / 2)),
    () => splice(0, ` ${token(m)} `),
    () => swapWord(parts, m),
    () => swapWord(parts, m),
    () => dropSpaces(parts, at),
    () => splice(1),
    () => splice(span),
    () => splice(0, range),
    () => splice(0, borrowed()),
    () => splice(span, borrowed()),
    () => splice(span, [...(pick(m.random, PAIRS) ?? '')].join(range)),
    () => splice(1, m.random() < 0.5 ? part.toUpperCase() : part.charAt(0).toUpperCase() + part.slice(1)),
    () => old + token(m),
    () => token(m) + old,
    () => old + token(m) + (m.random() < 0.5 ? old : wholeText(m)),
    () => parts.slice(0, at).join(''),
    () => parts.slice(at).join(''),
    () => pick(m.random, ['', old.toLowerCase(), old.toUpperCase(), ` ${old} `, `${old}\n${old}`]),
  ];
  return (pick(m.random, edits)?.() ?? old).slice(0, MAX_TEXT);
}
