import { type Difference, fails } from './difference.ts';
import { gapBetween } from './gap.ts';
import { readShown, type Shown } from './plain/shown.ts';
import { withoutLabels } from './protocol.ts';

/** How the outcome changed, without the particulars of the input. */
export interface Effect {
  /** It survives shrinking. */
  coarse: string;
  fine: string;
  /** As in `Gap`. */
  minor: boolean;
  /** Above 0 where the head has `NaN`, `undefined` or the like in place of a proper value, and below 0 for the reverse. */
  garbage: number;
}

const GARBAGE = /NaN|.undefined|undefined.|\[object \w+\]|Invalid Date|Infinity/;
const known = new WeakMap<Difference, Effect>();

/** The parts of two texts that lie between their common start and their common end. */
function disagreementOf(before: string, after: string): string[] {
  let [start, end] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  while (start < shortest && before[start] === after[start]) start++;
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return [before, after].map((text) => text.slice(start, text.length - end));
}

function outline(text: string): string {
  return text
    .slice(0, 40)
    .replace(/[a-z]+/gi, 'a')
    .replace(/\d+/g, '0')
    .replace(/[^ -~]+/g, 'é')
    .slice(0, 3);
}

/** The first words of an error's message, up to where it may quote the input. */
function gistOfError(message: string): string {
  const words = message.replace(/^(throws |rejects )?\w*: (\S*( input>)?:[\d:]+ )?/, '').replace(/[^a-z ].*/is, '');
  return words.split(' ', 3).join(' ');
}

function textOf(shown: Shown): string {
  if (shown.kind === 'primitive') return shown.code;
  if (shown.kind === 'list') return '.'.repeat(shown.items.length);
  return ('text' in shown && shown.text) || '';
}

function gistOf(shown: Shown): string {
  if (shown.kind === 'primitive') return /\d/.test(shown.code) ? 'number' : shown.code;
  return shown.kind === 'opaque'
    ? shown.label
    : `${shown.kind}${textOf(shown) || shown.kind === 'object' ? '' : ' empty'}`;
}

function measure({ base, head, aspect }: Difference): Effect {
  if (aspect === 'result' && (fails(base) || fails(head))) {
    const gists = [base, head].map((seen) => (fails(seen) ? gistOfError(seen.accident ?? seen.result) : ''));
    return { coarse: gists.join('>'), fine: gists.join('>'), minor: false, garbage: 0 };
  }
  const read = (text: string): Shown =>
    readShown(aspect === 'result' ? text.replace(/^\w+ /, '') : `[${withoutLabels(text)}]`);
  const gap = gapBetween(read(base[aspect]), read(head[aspect]));
  const [before, after] = gap ? [textOf(gap.base), textOf(gap.head)] : [base[aspect], head[aspect]];
  const [lost = '', gained = ''] = disagreementOf(before, after);
  const garbage = gap && !gap.minor ? Number(GARBAGE.test(after)) - Number(GARBAGE.test(before)) : 0;
  const coarse = `${gap ? `${gistOf(gap.base)}>${gistOf(gap.head)}` : ''} ${Math.sign(gained.length - lost.length)}`;
  return { coarse, fine: `${coarse} ${outline(lost)}>${outline(gained)}`, minor: gap?.minor ?? false, garbage };
}

export function effectOf(difference: Difference): Effect {
  const effect = known.get(difference) ?? measure(difference);
  known.set(difference, effect);
  return effect;
}
