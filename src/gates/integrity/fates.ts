import type { ChangedFile } from '../../freeze/diff.ts';
import { testKey } from '../../runners/results.ts';
import type { Case } from './cases.ts';
import { heirFinder } from './heirs.ts';
import type { Sources } from './sources.ts';
import type { Assertion } from './syntax/outline.ts';
import { type Weakening, weakeningOf, without } from './syntax/weakening.ts';

export type Loss = 'deleted' | 'skipped' | 'left out of the run' | Weakening;

/** What became of a test that passed on the base, and that the change may have altered. */
export interface Fate extends Case {
  /** Undefined where a test as strong still runs. */
  loss?: Loss;
  /** What stands in its place on the head. */
  heirs: Case[];
  /** Its file's path on the head. */
  home: string;
}

export interface Comparison {
  before: Case[];
  after: Case[];
  files: ChangedFile[];
  sources: Sources;
  /** For each test file of the base that may be altered: the changed files that it is, or uses. */
  altered: Map<string, ChangedFile[]>;
}

export function isRemoved({ loss }: Fate): boolean {
  return loss === 'deleted' || loss === 'skipped' || loss === 'left out of the run';
}

export function assertionsOf(cases: Case[]): Assertion[] {
  return [...new Set(cases.map(({ shape }) => shape))].flatMap((shape) => shape?.assertions ?? []);
}

export function fatesOf({ before, after, files, sources, altered }: Comparison): Fate[] {
  const changes = new Map(files.map((file) => [file.basePath, file]));
  const homeOf = (path: string): string => changes.get(path)?.path ?? path;
  const onHead = new Map(after.map((test) => [testKey(test.result), test]));
  const namesake = ({ result }: Case): Case | undefined =>
    onHead.get(testKey({ ...result, file: homeOf(result.file) }));
  const earlier = new Map(before.map((test) => [namesake(test), test]));
  const running = after.filter(({ result }) => result.status !== 'skipped');
  const edited = new Set(
    running.filter((test) => earlier.has(test) && earlier.get(test)?.shape?.body !== test.shape?.body),
  );
  const fresh = running.filter((test) => !earlier.has(test) || edited.has(test));
  const heirsOf = heirFinder(fresh, edited);
  const gained = fresh
    .flatMap((test) => without(assertionsOf([test]), earlier.get(test)?.shape?.assertions ?? []))
    .filter(({ hindrances }) => hindrances.length === 0);
  const framesGained = files.flatMap(({ path, basePath }) =>
    without(sources.head.outline(path)?.frame ?? [], sources.base.outline(basePath)?.frame ?? []),
  );
  const elsewhere = [...gained, ...framesGained.filter(({ hindrances }) => hindrances.length === 0)];
  const broken = new Set(
    after.filter(({ result }) => result.kind === 'file' && result.status === 'failed').map(({ file }) => file),
  );

  function inHelpers(path: string): Weakening | undefined {
    const weakenings = (altered.get(path) ?? []).map((file) => {
      const [old, now] = [sources.base.outline(file.basePath), sources.head.outline(file.path)];
      return old && now && weakeningOf(old.frame, now.frame, elsewhere);
    });
    return weakenings.find(Boolean);
  }

  function weakening(old: Case, heirs: Case[]): Weakening | undefined {
    const own = old.shape && heirs.every(({ shape }) => shape);
    const found = own ? weakeningOf(assertionsOf([old]), assertionsOf(heirs), elsewhere) : undefined;
    return found ?? (heirs.some(({ shape }) => shape?.body === old.shape?.body) ? inHelpers(old.file) : undefined);
  }

  return before.flatMap((old): Fate[] => {
    const [home, same] = [homeOf(old.file), namesake(old)];
    if (old.result.status !== 'passed' || broken.has(home)) return [];
    const stays = same && same.result.status !== 'skipped';
    if (stays && !altered.has(old.file)) return [];
    const heirs = stays ? [same] : heirsOf(old, home);
    // The commands gate reports a test that fails as it now stands.
    if (heirs.some(({ result }) => result.status === 'failed')) return [];
    const replaced = heirs.length > 0 && (!same || stays || heirs.some(({ shape }) => shape?.body === old.shape?.body));
    if (replaced) return [{ ...old, home, heirs, loss: weakening(old, heirs) }];
    const written = old.shape && sources.head.outline(home)?.whole.body === sources.base.outline(old.file)?.whole.body;
    const loss = same ? 'skipped' : written || !changes.has(old.file) ? 'left out of the run' : 'deleted';
    return [{ ...old, home, heirs: [], loss }];
  });
}
