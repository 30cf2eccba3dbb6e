import { type Compare, type Difference, fails } from './difference.ts';
import type { Probe, Value } from './probe.ts';
import type { Shapes } from './shapes.ts';
import type { Target } from './targets.ts';

/** Up to here, no argument contradicts an example or a type. */
const MAX_ODDNESS = 0.99;
/** The code wanted a text or a number, so an object of any form was the wrong thing to pass. */
const WANTS_PRIMITIVE = /to primitive/;

const inPlainForm = (value: Value): Value => (value.kind === 'object' ? { ...value, form: undefined } : value);

/** An object belongs here: an example has one, or the examples allow anything and its fields make the difference. */
function belongs(value: Value & { kind: 'object' }, position: number, calls: Value[][]): boolean {
  const examples = calls.flatMap((args) => args[position] ?? []);
  const allowsAnything = examples.length > 0 && examples.every(({ kind }) => kind === 'unknown' || kind === 'result');
  // A function may well change its first argument, but not the ones after it.
  if (value.form === 'frozen' && position === 0) return false;
  return examples.some(({ kind }) => kind === 'object') || (allowsAnything && value.entries.length > 0);
}

function isInPlace({ target, steps }: Probe, shapes: Shapes): boolean {
  const formed = steps.flatMap((step) =>
    step.args.flatMap((arg, n) =>
      arg.kind === 'object' && arg.form ? [belongs(arg, n, shapes.callsOf(target, step))] : [],
    ),
  );
  const isShown = steps.every((step) => shapes.callsOf(target, step).some(({ length }) => length >= step.args.length));
  return isShown && formed.length > 0 && formed.every(Boolean);
}

/**
 * The input has the shape that tests, docs, types or callers use. So has an argument that is frozen or has no prototype,
 * which no type tells from a literal, where a public function crashes on it and works on the same fields in a literal.
 */
export async function isPlausible(
  { probe, kind, head }: Difference,
  target: Target,
  shapes: Shapes,
  compare: Compare,
): Promise<boolean> {
  if (shapes.isPlausible(probe)) return true;
  if (kind !== 'crash' || WANTS_PRIMITIVE.test(head.accident ?? '') || !target.isPublic || !isInPlace(probe, shapes))
    return false;
  const twin = { ...probe, steps: probe.steps.map((step) => ({ ...step, args: step.args.map(inPlainForm) })) };
  if (shapes.oddnessOf(twin) > MAX_ODDNESS) return false;
  const [same] = await compare([twin]);
  const works = same && ![...same.base.steps, ...same.head.steps].some(fails);
  return Boolean(works && same.base.steps.every((seen) => seen.arguments === 'unchanged'));
}
