import { keepSteps, object, type Probe, type Step, type Value, withArgs } from '../probe.ts';
import { GETTER } from '../protocol.ts';
import { below, pick } from '../random.ts';
import { anOption, fillUnknown, invent, like } from './invent.ts';
import type { Materials } from './materials.ts';
import { varyValue } from './vary-value.ts';

/** For each step of a probe that has run, what can be called on its result. */
export type Methods = (string[] | undefined)[];

const MAX_STEPS = 10;
const MAX_ARGS = 6;

/** Arguments like those of the callee's examples. Values from earlier steps come back, as keys and names do in real use. */
function argumentsFor(probe: Probe, callee: Pick<Step, 'on' | 'path'>, m: Materials): Value[] {
  const example = pick(m.random, m.shapes.ideasFor(probe.target, callee));
  const args = example?.map((arg) => like([arg], m)) ?? Array.from({ length: below(m.random, 3) }, () => invent(m));
  const earlier = probe.steps.flatMap((step) => step.args);
  return args.map((arg) => {
    const alike = earlier.filter(({ kind }) => kind === arg.kind);
    return (m.random() < 0.3 && pick(m.random, alike)) || arg;
  });
}

export function withMethod(probe: Probe, on: number, name: string, m: Materials): Probe {
  if (name.startsWith(GETTER)) {
    return { ...probe, steps: [...probe.steps, { on, path: [name.slice(GETTER.length)], args: [], read: true }] };
  }
  const callee = { on, path: name ? [name] : [] };
  return { ...probe, steps: [...probe.steps, { ...callee, args: argumentsFor(probe, callee, m) }] };
}

/** Calls a method of an earlier result, at the end or just before the last step, which may then see its effect. */
function addMethod(probe: Probe, on: number, names: string[], m: Materials): Probe {
  const changed = names.filter((name) => m.changedNames.has(name));
  const name = (m.random() < 0.4 && pick(m.random, changed)) || (pick(m.random, names) ?? '');
  const longer = withMethod(probe, on, name, m);
  const last = probe.steps.length - 1;
  if (on === last || m.random() < 0.5) return longer;
  const order = [...longer.steps.keys()].with(last, last + 1).with(last + 1, last);
  return { ...probe, steps: keepSteps(longer.steps, order) };
}

/** Another function of the module, on the last result, on the same input, or on its own. */
function addFunction(probe: Probe, m: Materials): Probe {
  const other = pick(m.random, m.firstSteps.get(probe.target) ?? []);
  if (!other) return probe;
  const [roll, args] = [m.random(), other.args.map((arg) => fillUnknown(arg, m))];
  const result: Value = { kind: 'result', step: probe.steps.length - 1, path: [] };
  const first = roll < 0.4 ? result : roll < 0.8 ? probe.steps[0]?.args[0] : undefined;
  return { ...probe, steps: [...probe.steps, { ...other, args: first ? [first, ...args.slice(1)] : args }] };
}

function varyArguments(probe: Probe, index: number, m: Materials): Probe {
  const step = probe.steps[index] as Step;
  if (step.read) return probe;
  const roll = m.random();
  const at = roll < 0.15 ? step.args.length : below(m.random, step.args.length);
  const examples = m.shapes.ideasFor(probe.target, step).flatMap((args) => args[at] ?? []);
  const arg = step.args[at];
  if (!arg) {
    if (at >= MAX_ARGS || (examples.length === 0 && at > 0 && step.args.at(-1)?.kind === 'object')) return probe;
    const added = examples.length > 0 || m.random() < 0.4 ? like(examples, m) : object(anOption(m));
    return withArgs(probe, index, [...step.args, added]);
  }
  if (roll > 0.96) return withArgs(probe, index, step.args.slice(0, -1));
  const varied = varyValue(arg, examples, m);
  // Two arguments are often versions of one thing, as in comparing, matching and merging.
  const twin = roll > 0.92 ? step.args.find((other) => other !== arg && other.kind === arg.kind) : undefined;
  return withArgs(probe, index, step.args.with(at, twin ? varyValue(twin, examples, m) : varied));
}

/** One random change to a probe. */
export function vary(probe: Probe, methods: Methods, m: Materials): Probe {
  const receivers = [...methods.keys()].filter((n) => methods[n] && n < probe.steps.length);
  const [receiver, roll] = [pick(m.random, receivers), m.random()];
  const isOpen = probe.steps.length < MAX_STEPS;
  // A result that is only made, such as a parser or a returned function, has yet to be used.
  const share = probe.steps.length === 1 ? 0.5 : 0.25;
  if (isOpen && receiver !== undefined && roll < share) return addMethod(probe, receiver, methods[receiver] ?? [], m);
  if (isOpen && roll > 0.96) return addFunction(probe, m);
  const filled = [...probe.steps.keys()].filter((n) => probe.steps[n]?.args.length);
  const index = (m.random() < 0.8 ? pick(m.random, filled) : undefined) ?? below(m.random, probe.steps.length);
  return varyArguments(probe, index, m);
}
