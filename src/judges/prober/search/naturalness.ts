import { type Probe, valuesOf } from '../probe.ts';
import { FORMATS } from './samples.ts';

/** Tells how unlike anything that people write a probe's texts are, from 0 up. */
export type Garbledness = (probe: Probe) => number;

const MAX_GARBLED = 4;
const WORDLIKE = /^[^!-/:-@[-`{-~\t\n\r]+$/;

/** Each pair of neighbours in a text, where a word or a number counts as one and the ends count too. */
function pairsOf(text: string): string[] {
  const outline = `\u0002${text
    .replace(/\p{L}+/gu, 'a')
    .replace(/\d+/g, '0')
    .replace(/[^\0-\x7f]+/g, 'a')}\u0003`;
  return Array.from({ length: outline.length - 1 }, (_, n) => outline.slice(n, n + 2));
}

/** People report, and maintainers repair, what breaks on real input. `own` are the texts of the tests and docs. */
export function garbledness(own: string[]): Garbledness {
  const [familiar, common] = [new Set(own.flatMap(pairsOf)), new Set(['', ...FORMATS].flatMap(pairsOf))];
  return (probe) => {
    const texts = valuesOf(probe).flatMap((value) => (value.kind === 'string' ? [value.text] : []));
    const strange = [...new Set(texts.flatMap(pairsOf))].filter((pair) => !familiar.has(pair));
    return Math.min(
      MAX_GARBLED,
      strange.reduce((sum, pair) => sum + (WORDLIKE.test(pair) ? 0.05 : common.has(pair) ? 0.4 : 1), 0),
    );
  };
}
