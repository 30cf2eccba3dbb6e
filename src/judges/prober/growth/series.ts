import { interleave } from '../interleave.ts';
import { scriptOf } from '../plain/script.ts';
import { atom, calleeOf, flatten, mapValue, type Probe, type Step, type Value, withArgs } from '../probe.ts';
import { quote, renderCalls, renderValue } from '../render.ts';

/** A probe in which one thing grows with `size`. */
export interface Grown {
  probe: Probe;
  /** The step whose input grows, or which is repeated. */
  step: number;
  /** The text of a `Series`. */
  program: string;
  /** The calls, for a reader. */
  shown: string;
}

const MAX_SERIES = 120;
const PROBES_A_FUNCTION = 3;
const MAX_TOKENS = 8;
const MAX_UNIT = 100;
/** What the common classes of a regular expression match. */
const COMMON_TOKENS = [' ', 'a', '1', '\n'];

const times = (item: string): string => `Array.from({ length: size }, (_, n) => ${item})`;
/** The stack holds fewer levels than a list holds items. */
const nested = (wrapped: string, core: string): string =>
  `Array.from({ length: size / 8 }).reduce((inner) => ${wrapped}, ${core})`;

/** The value with `n` worked into it, so that no two are equal. */
function numbered(value: Value): Value {
  return mapValue(value, (leaf) => {
    if (leaf.kind === 'number') return atom('number', 'n');
    return leaf.kind === 'string' && !leaf.only ? atom('string', `${quote(leaf.text)} + n`) : leaf;
  });
}

function longerTexts(text: string, tokens: string[]): string[] {
  const unit = text.slice(0, MAX_UNIT) || 'a';
  const run = (token: string): string => `${quote(token)}.repeat(size)`;
  // A regular expression backtracks when the text almost matches.
  const tail = (token: string): string => (token === '!' ? "'x'" : "'!'");
  return [
    run(unit),
    run(`${unit}\n`),
    ...tokens.map((token) => `${quote(unit)} + ${run(token)} + ${tail(token)}`),
    ...tokens.map((token) => `${run(token)} + ${tail(token)}`),
    ...tokens
      .filter((token) => /^\W+$/.test(token))
      .map((token) => `${times(`${quote(unit)} + n`)}.join(${quote(token)})`),
    ...tokens.map(run),
  ];
}

/** Expressions in `size` that can stand for the value, likeliest first. */
function largerForms(value: Value, tokens: string[]): string[] {
  if (flatten([value]).some(({ kind }) => kind === 'result')) return [];
  if (value.kind === 'string') return value.only ? [] : longerTexts(value.text, tokens);
  const whole = renderValue(value);
  if (value.kind === 'array') {
    const [item = atom('number', 'n')] = value.items;
    const lists = [numbered(item), item].map((one) => times(`(${renderValue(one)})`));
    return [...lists, nested(`[${value.items[0] ? renderValue(item) : 1}, inner]`, whole)];
  }
  if (value.kind !== 'object') return [];
  const [key, field] = value.entries[0] ?? ['key', atom('number', '1')];
  const [holder, held] = value.entries.find(([, child]) => /array|object/.test(child.kind)) ?? [key, field];
  return [
    `{ ...${whole}, ...Object.fromEntries(${times(`[${quote(key)} + n, ${renderValue(numbered(field))}]`)}) }`,
    nested(`({ ...${whole}, [${quote(holder)}]: ${held.kind === 'array' ? '[inner]' : 'inner'} })`, whole),
  ];
}

function replaced(value: Value, old: Value, by: Value): Value {
  if (value === old) return by;
  if (value.kind === 'array') return { ...value, items: value.items.map((item) => replaced(item, old, by)) };
  if (value.kind !== 'object') return value;
  return { ...value, entries: value.entries.map(([key, child]) => [key, replaced(child, old, by)]) };
}

function programOf({ steps }: Probe, input?: string, repeated?: number): string {
  const script = scriptOf(steps, { specifier: '', syntax: 'require', name: 'subject' });
  const lines = steps.map((step, n) => {
    if (n !== repeated) return script.statement(n);
    return `for (let n = 0; n < size; n++) ${step.awaited ? 'await ' : ''}${script.call(n)};`;
  });
  const making = input === undefined ? '' : `  const large = ${input};\n`;
  return `(size) => {\n${making}  return async () => {\n${lines.map((line) => `    ${line}\n`).join('')}  };\n}`;
}

/** One list for each thing in the probe that can grow. */
function growthsOf(original: Probe, tokens: string[], name: string): Grown[][] {
  return original.steps.flatMap(({ args, on }, step) => {
    const upToHere = { ...original, steps: original.steps.slice(0, step + 3) };
    const put = (old: Value, code: string): Probe =>
      withArgs(
        upToHere,
        step,
        args.map((arg) => replaced(arg, old, atom('grown', code))),
      );
    const values = flatten(args).map((value) =>
      largerForms(value, tokens).map((input) => {
        const probe = put(value, 'large');
        return { probe, step, program: programOf(probe, input), shown: renderCalls(put(value, input), name) };
      }),
    );
    // What a module keeps between calls would outlast the run, so only the methods of a result are repeated.
    if (on === undefined) return values;
    const probe = withArgs({ ...original, steps: original.steps.slice(0, step + 1) }, step, args.map(numbered));
    const shown = `${renderCalls(probe, name)} for each n below size`;
    return [...values, [{ probe, step, program: programOf(probe, undefined, step), shown }]];
  });
}

/** Ways to grow the probes, with an equal share for each function. `literals` come from the changed lines. */
export function seriesOf(probes: Probe[], literals: string[], nameOf: (target: string) => string): Grown[] {
  const tokens = [...new Set([...literals.filter(Boolean).slice(0, MAX_TOKENS), ...COMMON_TOKENS])];
  const byFunction = new Map<string, Probe[]>();
  for (const probe of probes) {
    const key = [probe.target, ...new Set(probe.steps.map((step: Step) => calleeOf(step)))].join('\0');
    const group = byFunction.get(key) ?? [];
    if (group.length < PROBES_A_FUNCTION) byFunction.set(key, [...group, probe]);
  }
  const groups = [...byFunction.values()].slice(0, MAX_SERIES / 4);
  const all = interleave(
    groups.map((group) => interleave(group.flatMap((probe) => growthsOf(probe, tokens, nameOf(probe.target))))),
  );
  return [...new Map(all.map((grown) => [grown.probe.target + grown.program, grown])).values()].slice(0, MAX_SERIES);
}
