import { calleeOf, type Probe, type Step, type Value } from './probe.ts';

type Of<Kind extends Value['kind']> = Extract<Value, { kind: Kind }>;

const MAX_EXAMPLES = 150;
const WORD = /^[\w-]{1,24}$/;

function ofKind<Kind extends Value['kind']>(kind: Kind, values: Value[]): Of<Kind>[] {
  return values.filter((value): value is Of<Kind> => value.kind === kind);
}

/** The values that examples hold under a key. */
export function fieldsOf(examples: Value[], key: string): Value[] {
  return ofKind('object', examples).flatMap(({ entries }) =>
    entries.filter(([name]) => name === key).map(([, v]) => v),
  );
}

export function keysOf(examples: Value[]): string[] {
  return [...new Set(ofKind('object', examples).flatMap(({ entries }) => entries.map(([name]) => name)))];
}

export function itemsOf(examples: Value[]): Value[] {
  return ofKind('array', examples).flatMap(({ items }) => items);
}

function fitsText({ text }: Of<'string'>, examples: Of<'string'>[], isOption: boolean): boolean {
  if (examples.some((example) => example.text === text)) return true;
  // An option that is only ever given single words most likely takes no others.
  const isChoice =
    (isOption || examples.some(({ only }) => only)) && examples.every((e) => e.only || WORD.test(e.text));
  return examples.length > 0 && !isChoice;
}

function fitsNumber({ number }: Of<'number'>, examples: number[]): boolean {
  const fractionFits = Number.isSafeInteger(number) || examples.some((example) => !Number.isInteger(example));
  return examples.length > 0 && fractionFits && (number >= 0 || examples.some((example) => example < 0));
}

/** It has every key of some example, and no key that none has. */
function fitsObject({ entries, form }: Of<'object'>, examples: Of<'object'>[], isOption: boolean): boolean {
  const keys = new Set(entries.map(([name]) => name));
  const complete = examples.some((example) => example.entries.every(([name]) => keys.has(name)));
  return !form && complete && entries.every(([name, field]) => fits(field, fieldsOf(examples, name), isOption));
}

function fits(value: Value, examples: Value[], isOption: boolean): boolean {
  switch (value.kind) {
    case 'string':
      return fitsText(value, ofKind('string', examples), isOption);
    case 'number':
      return fitsNumber(
        value,
        ofKind('number', examples).map(({ number }) => number),
      );
    case 'atom':
      return ofKind('atom', examples).some(({ type, code }) =>
        type === 'boolean' ? type === value.type : code === value.code,
      );
    case 'callback':
      return ofKind('callback', examples).some(({ code }) => code === value.code);
    case 'array': {
      const [lists, items] = [ofKind('array', examples), itemsOf(examples)];
      // Examples that mix kinds, or that come often and always in one length, are tuples.
      const sameLength = lists.every((list) => list.items.length === lists[0]?.items.length);
      const isTuple =
        sameLength &&
        Number(lists[0]?.items.length) > 1 &&
        (lists.length > 2 || new Set(items.map((i) => i.kind)).size > 1);
      if (!isTuple) return lists.length > 0 && value.items.every((item) => fits(item, items, isOption));
      const at = (n: number): Value[] => lists.flatMap((list) => list.items[n] ?? []);
      return (
        value.items.length === lists[0]?.items.length && value.items.every((item, n) => fits(item, at(n), isOption))
      );
    }
    case 'object':
      return fitsObject(value, ofKind('object', examples), isOption);
    case 'result':
      return examples.some(({ kind }) => kind === 'result');
    case 'unknown':
      return false;
  }
}

/** The argument lists that tests, docs, types and callers use, which decide what input is plausible. */
export class Shapes {
  readonly #calls = new Map<string, Map<string, Value[]>>();

  add(target: string, callee: string, args: Value[]): void {
    const key = `${target}\0${callee}`;
    const calls = this.#calls.get(key) ?? new Map<string, Value[]>();
    if (calls.size < MAX_EXAMPLES) calls.set(JSON.stringify(args), args);
    this.#calls.set(key, calls);
  }

  callsOf(target: string, step: Pick<Step, 'on' | 'path'>): Value[][] {
    return [...(this.#calls.get(`${target}\0${calleeOf(step)}`)?.values() ?? [])];
  }

  /** Each step has the kinds of arguments of one example, and each argument the shape that examples have there. */
  isPlausible({ target, steps }: Probe): boolean {
    return steps.every((step) => {
      const alike = this.callsOf(target, step).filter((args) =>
        args.slice(0, step.args.length).every(({ kind }, n) => kind === step.args[n]?.kind),
      );
      const examplesAt = (n: number): Value[] => alike.flatMap((args) => args[n] ?? []);
      return (
        alike.some((args) => args.length === step.args.length) &&
        step.args.every((arg, n) => fits(arg, examplesAt(n), n > 0 && arg.kind === 'object'))
      );
    });
  }
}
