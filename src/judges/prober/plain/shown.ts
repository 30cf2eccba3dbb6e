import type { Value } from '../probe.ts';

/** A value, read back from the text that `describe` gave. `cut`: the text ended early, so there may be more. */
export type Shown =
  | { kind: 'string'; text: string; cut?: boolean }
  | { kind: 'primitive'; code: string }
  | { kind: 'list'; items: Shown[]; maker?: string; cut?: boolean }
  | { kind: 'object'; fields: Map<string, Shown>; cut?: boolean }
  | { kind: 'opaque'; label: string; text?: string }
  | { kind: 'unknown' };

const UNKNOWN: Shown = { kind: 'unknown' };
const PRIMITIVE = /(?:undefined|null|true|false|NaN|-?Infinity|-?\d+(?:n|(?:\.\d+)?(?:e[+-]\d+)?))(?=$|[,\] ])/y;
const STRING = /'((?:[^'\\]|\\u[\da-f]{4}|\\[^u])*)('?)/y;
const SHORTENED = /… #[\da-f]{8}$/;

function unescaped(body: string): string {
  return JSON.parse(`"${body.replace(/\\.|"/g, (part) => ({ "\\'": "'", '"': '\\"' })[part] ?? part)}"`);
}

/** Reads as far as it can: nothing is known of what follows a part that it does not understand. */
export function readShown(description: string): Shown {
  const source = description.replace(SHORTENED, '');
  let [at, lost] = [0, false];

  function take(pattern: RegExp): string[] | undefined {
    pattern.lastIndex = at;
    const match = lost ? null : pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match ?? undefined;
  }

  function string(): (Shown & { kind: 'string' }) | undefined {
    const [, body, end] = take(STRING) ?? [];
    if (body === undefined) return undefined;
    lost = !end;
    return { kind: 'string', text: unescaped(body), cut: lost };
  }

  /** Gives whether the parts were cut short. */
  function parts(end: RegExp, readPart: () => void): boolean {
    while (!lost && !take(end)) {
      readPart();
      take(/,? (?!\})/y);
    }
    return lost;
  }

  function value(): Shown {
    const [code] = take(PRIMITIVE) ?? [];
    if (code) return at === source.length && source !== description ? UNKNOWN : { kind: 'primitive', code };
    const list = take(/(?:(Map|Set|Bytes) )?\[/y);
    if (list) {
      const items: Shown[] = [];
      return { kind: 'list', items, maker: list[1], cut: parts(/\]/y, () => items.push(value())) };
    }
    if (take(/\{ ?/y)) {
      const fields = new Map<string, Shown>();
      const cut = parts(/ ?\}/y, () => {
        const key = take(/\w+/y)?.[0] ?? string()?.text;
        if (key !== undefined && take(/: /y)) fields.set(key, value());
        else lost = true;
      });
      return { kind: 'object', fields, cut };
    }
    const [, date] = take(/Date\(([\w:.+-]+)\)/y) ?? [];
    if (date) return { kind: 'opaque', label: 'date', text: date };
    if (take(/<instance (?=')/y)) {
      const text = string()?.text;
      return take(/>/y) ? { kind: 'opaque', label: 'instance', text } : UNKNOWN;
    }
    const [, label] = take(/<([a-z ]+)>/y) ?? [];
    if (label) return { kind: 'opaque', label };
    const text = string();
    if (!text && !take(/…/y)) lost = true;
    return text ?? UNKNOWN;
  }

  try {
    return value();
  } catch {
    // The code under test can write any text in place of a description.
    return UNKNOWN;
  }
}

/** An argument as it was before the call. */
export function shownOf(value: Value): Shown {
  switch (value.kind) {
    case 'string':
      return { kind: 'string', text: value.text };
    case 'number':
      return readShown(String(value.number));
    case 'atom':
      return readShown(value.code);
    case 'array':
      return { kind: 'list', items: value.items.map(shownOf) };
    case 'object':
      return { kind: 'object', fields: new Map(value.entries.map(([key, child]) => [key, shownOf(child)])) };
    default:
      return UNKNOWN;
  }
}
