import { calleeOf, type Probe, type Step, typeOf, type Value } from './probe.ts';

type Of<Kind extends Value['kind']> = Extract<Value, { kind: Kind }>;

const MAX_EXAMPLES = 150;
const ORDINARY = /^(string|number|boolean|array|object|callback)$/;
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
      return ofKind('callback', examples).some(({ code, guessed }) => code === value.code && !guessed);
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

/** How far a value strays from the types of its examples. Where they say nothing, only exotic values count. */
function strayOf(value: Value, examples: Value[], depth = 0): number {
  const [type, known] = [typeOf(value), examples.filter(({ kind }) => kind !== 'unknown' && kind !== 'result')];
  const isOpen = known.length === 0 || known.length < examples.length;
  const isShown = examples.some((example) => typeOf(example) === type);
  const isAbsent = type === 'undefined' || type === 'null';
  const unexampled = known.length > 0 ? (isOpen ? 1.2 : 2) : ORDINARY.test(type) ? 0.3 : 0.7;
  let stray = isShown ? 0 : type === 'result' ? 0.5 : isAbsent ? 1 : unexampled;
  if (value.kind === 'string' && /[^\t\n\r -\u{10ffff}]/u.test(value.text)) stray += 0.5;
  if (value.kind === 'object' && value.form) stray += 0.3;
  if (depth > 2) return stray;
  if (value.kind === 'array') for (const item of value.items) stray += strayOf(item, itemsOf(known), depth + 1) / 1.5;
  if (value.kind === 'object') {
    for (const [name, field] of value.entries) stray += strayOf(field, fieldsOf(known, name), depth + 1) / 1.5;
  }
  return stray;
}

type Calls = Map<string, { keys: Set<string>; lists: Value[][] }>;

function remember(all: Calls, key: string, args: Value[]): void {
  const calls = all.get(key) ?? { keys: new Set(), lists: [] };
  const { keys, lists } = calls;
  if (keys.size < MAX_EXAMPLES && keys.size < keys.add(JSON.stringify(args)).size) lists.push(args);
  all.set(key, calls);
}

/** The argument lists that tests, docs, types and callers use, which decide what input is plausible. */
export class Shapes {
  readonly #calls: Calls = new Map();
  readonly #ideas: Calls = new Map();
  readonly #known = new Map<string, number>();

  add(target: string, callee: string, args: Value[]): void {
    remember(this.#calls, `${target}\0${callee}`, args);
    this.suggest(target, callee, args);
  }

  /** Arguments that are worth trying, but show no proper use. */
  suggest(target: string, callee: string, args: Value[]): void {
    remember(this.#ideas, `${target}\0${callee}`, args);
  }

  /** Notes that the docs, or else the tests, call this. */
  advertise(target: string, callee: string, inDocs: boolean): void {
    const key = `${target}\0${callee}`;
    this.#known.set(key, Math.min(this.#known.get(key) ?? 1, inDocs ? 0 : 0.5));
  }

  /** 0 where the docs show every function that the probe calls, and up to 2 where nothing shows one of them. */
  obscurityOf({ target, steps }: Probe): number {
    const each = steps
      .filter(({ read }) => !read)
      .map((step) => {
        const isDeclared = this.callsOf(target, step).length > 0;
        return this.#known.get(`${target}\0${calleeOf(step)}`) ?? (step.path.length === 0 ? 0 : isDeclared ? 1.2 : 2);
      });
    return Math.max(0, ...each);
  }

  callsOf(target: string, step: Pick<Step, 'on' | 'path'>): Value[][] {
    return this.#calls.get(`${target}\0${calleeOf(step)}`)?.lists ?? [];
  }

  ideasFor(target: string, step: Pick<Step, 'on' | 'path'>): Value[][] {
    return this.#ideas.get(`${target}\0${calleeOf(step)}`)?.lists ?? [];
  }

  /** 0 for a probe that looks like its examples, and about 2 more for each argument of a wrong type. */
  oddnessOf({ target, steps }: Probe): number {
    let oddness = 0;
    for (const step of steps.filter(({ read }) => !read)) {
      const ideas = this.ideasFor(target, step);
      if (ideas.length > 0 && ideas.every((args) => args.length > step.args.length)) oddness += 1;
      for (const [n, arg] of step.args.entries())
        oddness += strayOf(
          arg,
          ideas.flatMap((args) => args[n] ?? []),
        );
    }
    return oddness;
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
