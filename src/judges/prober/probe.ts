/** Objects that hold the same fields as a literal, but that code tells apart, often by accident. */
export const FORMS = ['frozen', 'bare', 'instance', 'module', 'symbol'] as const;

/** An argument, as data. `unknown` stands where a seed used something that could not be read. */
export type Value =
  | { kind: 'string'; text: string /** From a literal type, which allows no other text. */; only?: true }
  | { kind: 'number'; number: number }
  | { kind: 'atom'; type: string; code: string }
  | { kind: 'array'; items: Value[] }
  | { kind: 'object'; entries: [string, Value][]; form?: (typeof FORMS)[number] }
  | { kind: 'callback'; code: string /** It stands in for one that could not be copied. */; guessed?: true }
  | { kind: 'result'; step: number; path: string[] }
  | { kind: 'unknown' /** The name that it had, which suggests what to try there. */; hint?: string };

export interface Step {
  /** The earlier step whose result is called, or has its method called. Undefined: the module. */
  on?: number;
  path: string[];
  args: Value[];
  construct?: boolean;
  awaited?: boolean;
  /** The step reads the field at `path`, and calls nothing. */
  read?: boolean;
}

/** A small program against one module. */
export interface Probe {
  /** The id of a `Target`. */
  target: string;
  steps: Step[];
}

export const UNKNOWN: Value = { kind: 'unknown' };
export const unknown = (hint: string | undefined): Value => ({ kind: 'unknown', hint });
export const text = (value: string): Value => ({ kind: 'string', text: value });
export const number = (value: number): Value => ({ kind: 'number', number: value });
export const atom = (type: string, code = type): Value => ({ kind: 'atom', type, code });
export const array = (...items: Value[]): Value => ({ kind: 'array', items });
export const object = (...entries: [string, Value][]): Value => ({ kind: 'object', entries });
export const callback = (code: string): Value => ({ kind: 'callback', code });
export const BOOLEANS = [atom('boolean', 'true'), atom('boolean', 'false')];

/** As `string`, `array`, `boolean` or `Date`. */
export function typeOf(value: Value): string {
  return value.kind === 'atom' ? value.type : value.kind;
}

export function childrenOf(value: Value): Value[] {
  if (value.kind === 'array') return value.items;
  return value.kind === 'object' ? value.entries.map(([, child]) => child) : [];
}

/** The values and all that they contain. */
export function flatten(values: Value[]): Value[] {
  return values.flatMap((value) => [value, ...flatten(childrenOf(value))]);
}

export function valuesOf(probe: Probe): Value[] {
  return flatten(probe.steps.flatMap(({ args }) => args));
}

/** Nothing in it is left open or made up. */
export function isAsWritten(probe: Probe): boolean {
  return valuesOf(probe).every((value) => value.kind !== 'unknown' && !(value.kind === 'callback' && value.guessed));
}

/** Rebuilds a value from its leaves up. */
export function mapValue(value: Value, change: (value: Value) => Value): Value {
  if (value.kind === 'array') return change({ ...value, items: value.items.map((item) => mapValue(item, change)) });
  if (value.kind !== 'object') return change(value);
  return change({ ...value, entries: value.entries.map(([key, child]) => [key, mapValue(child, change)]) });
}

export function withArgs(probe: Probe, index: number, args: Value[]): Probe {
  return { ...probe, steps: probe.steps.map((step, n) => (n === index ? { ...step, args } : step)) };
}

/** The earlier steps whose results a step uses. */
export function needsOf({ on, args }: Step): number[] {
  const results = flatten(args).flatMap((value) => (value.kind === 'result' ? [value.step] : []));
  return on === undefined ? results : [on, ...results];
}

/** Keeps only the given steps, which must be in order and include all that they need. */
export function keepSteps(steps: Step[], kept: number[]): Step[] {
  const renumber = (value: Value): Value =>
    value.kind === 'result' ? { ...value, step: kept.indexOf(value.step) } : value;
  return kept.map((index) => {
    const step = steps[index] as Step;
    const on = step.on === undefined ? undefined : kept.indexOf(step.on);
    return { ...step, on, args: step.args.map((arg) => mapValue(arg, renumber)) };
  });
}

/** Names what a step calls within its module: `parse`, `default` for the module itself, or `#add` for a method. */
export function calleeOf({ on, path }: Pick<Step, 'on' | 'path'>): string {
  return on === undefined ? path.filter((name) => name !== 'default').join('.') || 'default' : `#${path.join('.')}`;
}
