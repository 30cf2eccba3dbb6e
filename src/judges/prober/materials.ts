import type { ChangedFile, Hunk } from '../../freeze/diff.ts';
import { parseScript } from '../../syntax/parse.ts';
import { valuesOf } from './probe.ts';
import { seededRandom } from './random.ts';
import type { Seeds } from './seeds/gather.ts';
import { type Vocabulary, vocabularyOf } from './seeds/literals.ts';
import type { Materials } from './vary.ts';

/** The text of the changed files on each side, by their path there. */
export interface Sources {
  base: Map<string, string>;
  head: Map<string, string>;
}

/** An edited line's meaning often lies in the condition just above it. */
const CONTEXT_LINES = 2;

function merge(parts: Vocabulary[]): Vocabulary {
  return {
    strings: [...new Set(parts.flatMap(({ strings }) => strings))],
    numbers: [...new Set(parts.flatMap(({ numbers }) => numbers))].filter(Number.isFinite),
    keys: [...new Set(parts.flatMap(({ keys }) => keys))],
  };
}

function linesOf(hunks: Hunk[], side: keyof Sources): Set<number> {
  return new Set(
    hunks.flatMap((hunk) => {
      const [start, { length }] = side === 'head' ? [hunk.headStart, hunk.added] : [hunk.baseStart, hunk.removed];
      return Array.from({ length: length + CONTEXT_LINES }, (_, n) => start - CONTEXT_LINES + n);
    }),
  );
}

export function gatherMaterials(files: ChangedFile[], sources: Sources, { seeds, shapes }: Seeds): Materials {
  const [changed, nearby]: [Vocabulary[], Vocabulary[]] = [[], []];
  for (const file of files) {
    for (const [side, path] of [
      ['head', file.path],
      ['base', file.basePath],
    ] as const) {
      const program = parseScript(path, sources[side].get(path) ?? '')?.program;
      if (!program) continue;
      const lines = linesOf(file.hunks, side);
      changed.push(vocabularyOf(program, (line) => lines.has(line)));
      if (side === 'head') nearby.push(vocabularyOf(program, () => true));
    }
  }
  const values = seeds.flatMap(({ probe }) => valuesOf(probe));
  const strings = values.flatMap((value) => (value.kind === 'string' && value.text.length <= 80 ? [value.text] : []));
  return {
    random: seededRandom(1),
    shapes,
    changed: merge(changed),
    nearby: merge([...nearby, { strings, numbers: [], keys: [] }]),
  };
}
