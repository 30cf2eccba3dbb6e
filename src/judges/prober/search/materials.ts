import RandExp from 'randexp';
import type { ChangedFile, Hunk } from '../../../freeze/diff.ts';
import { parseScript } from '../../../syntax/parse.ts';
import { type Step, type Value, valuesOf } from '../probe.ts';
import { below, type Random, seededRandom } from '../random.ts';
import type { Seeds } from '../seeds/gather.ts';
import { type Vocabulary, vocabularyOf } from '../seeds/literals.ts';
import type { Shapes } from '../shapes.ts';
import { type Garbledness, garbledness } from './naturalness.ts';

/** The text of the changed files on each side, by their path there. */
export interface Sources {
  base: Map<string, string>;
  head: Map<string, string>;
}

/** What new inputs are made of. */
export interface Materials {
  random: Random;
  shapes: Shapes;
  /** From the changed lines. */
  changed: Vocabulary;
  /** From the rest of the changed files, and from the seeds. */
  nearby: Vocabulary;
  /** Whole inputs, from the seeds and the docs. */
  texts: string[];
  /** The options that the source reads, with the values that it looks for. */
  options: Map<string, Value[]>;
  /** Those that the changed files read, nearest to the change first. */
  hotOptions: string[];
  /** The functions that hold changed lines. */
  changedNames: Set<string>;
  /** The calls that seeds start with, by target. */
  firstSteps: Map<string, Step[]>;
  /** Names and words that the changed lines bring in. An input that uses one asks for the new feature. */
  novel: Set<string>;
  garbledness: Garbledness;
}

/** An edited line's meaning often lies in the condition just above it. */
const CONTEXT_LINES = 2;
const AROUND_LINES = 25;
const MAX_PATTERNS = 60;
const MATCHES_EACH = 4;
const MAX_HOT_OPTIONS = 30;

/** Texts that a regular expression matches. */
function matchesOf(pattern: string, random: Random): string[] {
  try {
    // A count such as {1000} would make a text of no use, and nested ones a text too large to hold.
    const maker = new RandExp(pattern.replace(/\{\d{2,}(,\d*)?\}|\{(\d),\d{2,}\}/g, '{1,3}'));
    maker.max = 2;
    maker.randInt = (from, to) => from + below(random, to - from + 1);
    return Array.from({ length: MATCHES_EACH }, () => maker.gen().slice(0, 80));
  } catch {
    return [];
  }
}

function merge(parts: Vocabulary[], random: Random): Vocabulary {
  const all = <Kind extends keyof Vocabulary>(kind: Kind): Vocabulary[Kind] =>
    [...new Set(parts.flatMap((part): (string | number)[] => part[kind]))] as Vocabulary[Kind];
  const patterns = all('patterns').slice(0, MAX_PATTERNS);
  return {
    strings: [...new Set([...all('strings'), ...patterns.flatMap((pattern) => matchesOf(pattern, random))])],
    numbers: all('numbers').filter(Number.isFinite),
    keys: all('keys'),
    patterns,
  };
}

function linesOf(hunks: Hunk[], side: keyof Sources, margin: number): Set<number> {
  return new Set(
    hunks.flatMap((hunk) => {
      const [start, { length }] = side === 'head' ? [hunk.headStart, hunk.added] : [hunk.baseStart, hunk.removed];
      return Array.from({ length: length + margin }, (_, n) => start - margin + n);
    }),
  );
}

function wordsIn(texts: Iterable<string>): Set<string> {
  return new Set(
    [...texts].flatMap((text) => [
      ...(text.match(/[a-zA-Z]\w{2,}/g) ?? []),
      ...(text.match(/\b[a-zA-Z]\w*-[\w-]+/g) ?? []),
    ]),
  );
}

export function gatherMaterials(
  files: ChangedFile[],
  sources: Sources,
  found: Seeds,
  changedNames: Set<string>,
): Materials {
  const [changed, around, nearby]: [Vocabulary[], Vocabulary[], Vocabulary[]] = [[], [], []];
  for (const file of files) {
    for (const [side, path] of [
      ['head', file.path],
      ['base', file.basePath],
    ] as const) {
      const program = parseScript(path, sources[side].get(path) ?? '')?.program;
      if (!program) continue;
      const [lines, wider] = [linesOf(file.hunks, side, CONTEXT_LINES), linesOf(file.hunks, side, AROUND_LINES)];
      changed.push(vocabularyOf(program, (line) => lines.has(line)));
      if (side === 'base') continue;
      around.push(vocabularyOf(program, (line) => wider.has(line)));
      nearby.push(vocabularyOf(program, () => true));
    }
  }
  const [random, old] = [seededRandom(1), wordsIn([...sources.base.values(), ...found.oldSources])];
  const named = [...found.options.keys(), ...changed.flatMap(({ keys, strings }) => [...keys, ...strings])];
  const novel = new Set(named.filter((name) => /^[a-zA-Z][\w-]{2,}$/.test(name) && !old.has(name)));
  const strings = [
    ...new Set(
      found.seeds
        .flatMap(({ probe }) => valuesOf(probe))
        .flatMap((value) => (value.kind === 'string' ? [value.text] : [])),
    ),
  ];
  const firstSteps = new Map<string, Step[]>();
  for (const { probe } of found.seeds)
    firstSteps
      .set(probe.target, firstSteps.get(probe.target) ?? [])
      .get(probe.target)
      ?.push(probe.steps[0] as Step);
  const shown = {
    strings: [...strings, ...found.texts].filter(({ length }) => length <= 20),
    numbers: [],
    keys: [],
    patterns: [],
  };
  const read = [...new Set([...changed, ...around, ...nearby].flatMap(({ keys }) => keys))];
  const inChange = merge(changed, random);
  return {
    random,
    shapes: found.shapes,
    changed: { ...inChange, keys: inChange.keys.filter((key) => !novel.has(key)) },
    nearby: merge([...around, ...nearby, shown], random),
    texts: [...strings, ...found.texts].filter(({ length }) => length > 2),
    options: found.options,
    hotOptions: read.filter((key) => found.options.has(key) && !novel.has(key)).slice(0, MAX_HOT_OPTIONS),
    changedNames,
    firstSteps,
    novel,
    garbledness: garbledness([...strings, ...found.texts]),
  };
}
