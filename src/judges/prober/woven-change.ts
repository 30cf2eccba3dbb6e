import type { ChangedFile } from '../../freeze/diff.ts';
import { type Instrumented, instrument } from './instrument.ts';
import { findMutants } from './mutation/mutants.ts';
import { spread } from './mutation/schedule.ts';
import { type Woven, weaveMutants } from './mutation/weave.ts';

/** The changed scripts with their marks, and with mutants. A mark's site is its id. */
export interface WovenChange extends Instrumented {
  mutants: Woven[];
  /** How many mutants the changed lines have. Past the limit, `mutants` is a sample. */
  found: number;
  /** The site that each file reports as it loads. */
  loads: Map<string, number>;
}

/** Far past any mark's id. */
const FIRST_SITE = 10_000_000;
/** A longer file was written by a program. */
const MAX_MUTATED_LENGTH = 500_000;

export function weaveChange(scripts: ChangedFile[], sources: Map<string, string>, maxMutants: number): WovenChange {
  const sourceOf = ({ path }: ChangedFile): string => sources.get(path) ?? '';
  const taken = spread(
    scripts.filter((file) => sourceOf(file).length <= MAX_MUTATED_LENGTH),
    maxMutants,
  );
  const mutable = new Map(taken.map((file) => [file.path, findMutants(file, sourceOf(file))]));
  const all = [...mutable.values()].flatMap(({ mutants }) => mutants);
  const mutants = spread(all, maxMutants).map((mutant, n) => ({ ...mutant, site: FIRST_SITE + scripts.length + n }));
  const loads = new Map(scripts.map(({ path }, n) => [path, FIRST_SITE + n]));
  const { files, marks } = instrument(scripts, sources, (path, code, reach) => {
    const own = mutants.filter(({ file }) => file === path);
    if (own.length > 0) weaveMutants(code, own, mutable.get(path)?.loops ?? [], reach);
    code.append(`\n;${reach}(${loads.get(path)});`);
    return own.length > 0;
  });
  return { files, marks, mutants, found: all.length, loads };
}

/** A switch hides from TypeScript what a condition proves. This adds a line, so it comes after every other pass. */
export function withoutTypeChecks(files: Record<string, string>, mutants: Woven[]): Record<string, string> {
  const mutated = new Set(mutants.map(({ file }) => file));
  const unchecked = (source: string): string => source.replace(/^(#!.*\r?\n)?/, '$1// @ts-nocheck\n');
  const needsIt = (path: string): boolean => mutated.has(path) && /\.[cm]?tsx?$/.test(path);
  return Object.fromEntries(
    Object.entries(files).map(([path, source]) => [path, needsIt(path) ? unchecked(source) : source]),
  );
}
