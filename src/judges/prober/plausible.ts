import { type Compare, type Difference, fails } from './difference.ts';
import { flatten, mapValue, type Probe, type Value } from './probe.ts';
import type { Shapes } from './shapes.ts';
import type { Target } from './targets.ts';

/** Up to here, no argument contradicts an example or a type. */
const MAX_ODDNESS = 0.99;

/** No type tells these from a literal. A function may well change its first argument, but not the ones after it. */
function isInnocent(value: Value, position: number): boolean {
  return value.kind !== 'object' || value.form !== 'frozen' || position > 0;
}

function inPlainForm(probe: Probe): Probe {
  const plain = (value: Value): Value => (value.kind === 'object' ? { ...value, form: undefined } : value);
  return {
    ...probe,
    steps: probe.steps.map((step) => ({ ...step, args: step.args.map((arg) => mapValue(arg, plain)) })),
  };
}

/**
 * The input has the shape that tests, docs, types or callers use. So has an object that is frozen or has no prototype,
 * where a public function crashes on it alone, and works on both sides with the same fields in a literal.
 */
export async function isPlausible(
  { probe, kind }: Difference,
  target: Target,
  shapes: Shapes,
  compare: Compare,
): Promise<boolean> {
  if (shapes.isPlausible(probe)) return true;
  const values = probe.steps.flatMap(({ args }) =>
    args.flatMap((arg, n) => flatten([arg]).map((value) => ({ value, n }))),
  );
  const formed = values.filter(({ value }) => value.kind === 'object' && value.form);
  if (kind !== 'crash' || !target.isPublic || formed.length === 0) return false;
  const twin = inPlainForm(probe);
  const isShown = twin.steps.every((step) =>
    shapes.callsOf(twin.target, step).some(({ length }) => length >= step.args.length),
  );
  if (!isShown || shapes.oddnessOf(twin) > MAX_ODDNESS || !formed.every(({ value, n }) => isInnocent(value, n)))
    return false;
  const [same] = await compare([twin]);
  const works = same && ![...same.base.steps, ...same.head.steps].some(fails);
  return Boolean(works && same.base.steps.every((seen) => seen.arguments === 'unchanged'));
}
