import type { Difference } from '../difference.ts';
import { atom, flatten, mapValue, type Step, type Value } from '../probe.ts';
import { withoutLabels } from '../protocol.ts';
import { quote } from '../render.ts';
import type { Test } from './file.ts';
import { type Claim, narrow } from './narrow.ts';
import { type Script, type Source, scriptOf } from './script.ts';
import { readShown, type Shown, shownOf } from './shown.ts';

/** The lines for the step that differs, and what they say of its call. */
interface Check {
  says: string;
  lines: string[];
  /** Lines that must wait for the later steps. */
  last?: string[];
  mocks?: boolean;
}

const RECORDER = [
  'const calls = [];',
  'const recorded = (callback) => (...args) => {',
  '  calls.push(args.slice(0, callback.length));',
  '  return callback(...args);',
  '};',
];

function outcomeOf(result: string): { verb: string; text: string } {
  const [verb = '', ...words] = result.split(' ');
  return { verb, text: words.join(' ') };
}

const isFailure = (verb: string): boolean => verb === 'throws' || verb === 'rejects';
const gives = ({ part, expected }: Claim): string => (part ? `${expected} as ${part}` : expected);

function failing(verb: string, call: string, expected?: string): string {
  const args = [`() => ${call}`, ...(expected ? [expected] : [])].join(', ');
  return verb === 'throws' ? `assert.throws(${args});` : `await assert.rejects(${args});`;
}

/** The wording of an error is asserted only where nothing else differs. */
function checkFailure({ base, head }: Difference, call: string): Check | undefined {
  const [before, after] = [outcomeOf(base.result), outcomeOf(head.result)];
  if (before.verb !== after.verb) return { says: before.verb, lines: [failing(before.verb, call)] };
  const [, name, message = ''] = /^(\w+): (.*)$/s.exec(before.text) ?? [];
  if (!name) return undefined;
  const field = after.text.startsWith(`${name}:`) ? `message: ${quote(message)}` : `name: ${quote(name)}`;
  return {
    says: `${before.verb} with the ${field.replace(':', '')}`,
    lines: [failing(before.verb, call, `{ ${field} }`)],
  };
}

function checkResult(difference: Difference, script: Script): Check | undefined {
  const [before, after] = [outcomeOf(difference.base.result), outcomeOf(difference.head.result)];
  const call = script.call(difference.step);
  if (isFailure(before.verb)) return checkFailure(difference, call);
  const isAsync = before.verb === 'resolves';
  if (!isAsync && before.verb !== 'returns') return undefined;
  if (isAsync && after.verb === 'returns') {
    return { says: 'returns a promise', lines: [`assert.equal(typeof ${call}?.then, 'function');`] };
  }
  if (isAsync && after.verb !== 'resolves') {
    return { says: 'resolves', lines: [`await assert.doesNotReject(async () => ${call});`] };
  }
  if (after.verb === 'throws') return { says: 'does not throw', lines: [`assert.doesNotThrow(() => ${call});`] };
  if (after.verb !== before.verb) {
    return { says: 'returns no promise', lines: [`assert.equal(${call} instanceof Promise, false);`] };
  }
  const actual = script.name('actual');
  const claim = narrow(actual, readShown(before.text), readShown(after.text));
  const lines = [`const ${actual} = ${isAsync ? 'await ' : ''}${call};`];
  return claim && { says: `${isAsync ? 'resolves to' : 'returns'} ${gives(claim)}`, lines: [...lines, claim.code] };
}

/** Makes the call for its effects, however it ends on the base. */
function perform({ base, step, probe }: Difference, script: Script, args: Value[]): string {
  const { verb } = outcomeOf(base.result);
  if (isFailure(verb)) return failing(verb, script.call(step, args));
  const statement = script.statement(step, args);
  const endsHere = verb === 'resolves' && step === probe.steps.length - 1 && !probe.steps[step]?.awaited;
  return endsHere ? `await ${statement}` : statement;
}

function itemsOf(descriptions: string): Shown[] {
  const shown = readShown(`[${descriptions}]`);
  return shown.kind === 'list' ? shown.items : [];
}

function callsOf(callbacks: string): Shown[] {
  return itemsOf(withoutLabels(callbacks));
}

function checkArguments(difference: Difference, script: Script): Check | undefined {
  const { args } = difference.probe.steps[difference.step] as Step;
  const watched = args.filter(({ kind }) => kind === 'array' || kind === 'object');
  const stateOf = (text: string): Shown[] => (text === 'unchanged' ? watched.map(shownOf) : itemsOf(text));
  const [before, after] = [stateOf(difference.base.arguments), stateOf(difference.head.arguments)];
  const input = script.name('input');
  for (const [n, arg] of watched.entries()) {
    const claim = before[n] && after[n] && narrow(input, before[n], after[n]);
    if (!claim) continue;
    const named = args.with(args.indexOf(arg), atom('name', input));
    const state = difference.base.arguments === 'unchanged' ? 'unchanged' : `with ${gives(claim)}`;
    const lines = [`const ${input} = ${script.render(arg)};`, perform(difference, script, named)];
    return { says: `leaves its argument ${state}`, lines, last: [claim.code] };
  }
  return undefined;
}

function checkCallbacks(difference: Difference, script: Script): Check | undefined {
  const { args } = difference.probe.steps[difference.step] as Step;
  const [first, second] = flatten(args).filter(({ kind }) => kind === 'callback');
  if (!first) return undefined;
  const spy = script.name('callback');
  const record = (value: Value): Value =>
    value.kind === 'callback' ? atom('name', second ? `recorded(${value.code})` : spy) : value;
  const recorded = args.map((arg) => mapValue(arg, record));
  const setUp = second ? RECORDER : [`const ${spy} = mock.fn(${script.render(first)});`];
  const made = { lines: [...setUp, perform(difference, script, recorded)], mocks: !second };

  const [before, after] = [callsOf(difference.base.callbacks), callsOf(difference.head.callbacks)];
  if (before.length !== after.length) {
    const count = second ? 'calls.length' : `${spy}.mock.callCount()`;
    const says = ['never calls back', 'calls back once'][before.length] ?? `calls back ${before.length} times`;
    return { ...made, says, last: [`assert.equal(${count}, ${before.length});`] };
  }
  for (const [n, call] of before.entries()) {
    const other = after[n];
    if (call.kind !== 'list' || other?.kind !== 'list') return undefined;
    const given = second ? `calls[${n}]` : `${spy}.mock.calls[${n}].arguments`;
    const claims = call.items.map((item, at) => other.items[at] && narrow(`${given}[${at}]`, item, other.items[at]));
    const claim = claims.find(Boolean);
    if (claim) return { ...made, says: `passes ${gives(claim)} in callback ${n + 1}`, last: [claim.code] };
  }
  return undefined;
}

const CHECKS = { result: checkResult, arguments: checkArguments, callbacks: checkCallbacks };

/** The difference as an ordinary test. Undefined where only the harness can show it. */
export function testOf(difference: Difference, source: Source): Test | undefined {
  const { probe, step, aspect, base, head } = difference;
  if (head.result === 'hangs' || base.random || head.random) return undefined;
  // A later step can still call a callback or change an argument.
  const steps = aspect === 'result' ? probe.steps.slice(0, step + 1) : probe.steps;
  const script = scriptOf(steps, source);
  const check = CHECKS[aspect]?.(difference, script);
  if (!check) return undefined;
  const lines = steps.flatMap((_, n) => (n === step ? check.lines : [script.statement(n)]));
  const call = script.call(step);
  return {
    title: `${call.length <= 50 ? call : script.call(step, []).replace(/\(\)$/, '')} ${check.says}`,
    imports: script.imports,
    lines: [...lines, ...(check.last ?? [])],
    mocks: check.mocks,
  };
}
