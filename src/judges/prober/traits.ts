import { calleeOf, flatten, type Probe, typeOf, type Value } from './probe.ts';

const CLASSES: [string, RegExp][] = [
  ['empty', /^$/],
  ['digit', /\d/],
  ['comment', /\/\*.*\*\/|<!--.*-->/],
  ['upper case', /\p{Lu}/u],
  ['unicode', /[^\0-\x7f]/],
  ['whitespace', /[ \t]/],
  ['line break', /[\r\n]/],
  ['control', /[^\t\n\r -\u{10ffff}]/u],
];

export const KINDS_OF_TEXT = CLASSES.map(([name]) => name);

function traitsOfText(text: string): string[] {
  const signs = text.match(/[!-/:-@[-`{-~]/g) ?? [];
  return [...CLASSES.filter(([, pattern]) => pattern.test(text)).map(([name]) => name), ...signs];
}

function traitsOfValue(value: Value): string[] {
  switch (value.kind) {
    case 'string':
      return traitsOfText(value.text);
    case 'number':
      return [value.number === 0 ? 'zero' : value.number < 0 ? 'negative' : value.number % 1 ? 'fraction' : 'number'];
    case 'array':
      return [value.items.length === 0 ? 'empty array' : 'array'];
    case 'object':
      return [value.form ?? 'object', ...value.entries.map(([name]) => `${name}:`)];
    default:
      return [typeOf(value)];
  }
}

/** What a probe's input is made of. Once the probe is shrunk, these are what it takes to bring out its difference. */
export function traitsOf({ steps }: Probe): string[] {
  const values = flatten(steps.flatMap(({ args }) => args));
  const callees = steps.map((step) => `${calleeOf(step).replace(/\.\d+/g, '')}()`);
  return [...new Set([...callees, ...values.flatMap(traitsOfValue)])].sort();
}
