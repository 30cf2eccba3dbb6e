import type { Context } from '../../context.ts';
import type { ChangedFile } from '../../freeze/diff.ts';
import { isTest } from '../../freeze/file-kinds.ts';
import { checked, type Evidence, skipped } from '../../verdict/evidence.ts';
import type { Tree } from '../../workspace/tree.ts';
import type { Examination } from './examine.ts';
import { changedScripts, findTargets } from './targets.ts';

const OTHER_LANGUAGE =
  /\.(py|go|rs|rb|java|kt|scala|cs|php|swift|c|cc|cpp|h|hpp|ex|exs|dart|lua|sh|sql|vue|svelte|astro)$/;
const MAX_ADVICE = 5;
const MAX_NAMED = 10;
const ENDINGS = {
  exhausted: 'it ran out of new inputs',
  count: 'it used its budget of calls',
  time: 'it ran out of time',
};

function unexamined(files: string[], why: string): string[] {
  const more = files.length > MAX_NAMED ? ` and ${files.length - MAX_NAMED} more` : '';
  return files.length > 0 ? [`The prober did not examine ${files.slice(0, MAX_NAMED).join(', ')}${more}: ${why}.`] : [];
}

function otherLanguages(files: ChangedFile[]): string[] {
  const foreign = files.filter(
    ({ path, status }) => status !== 'deleted' && OTHER_LANGUAGE.test(path) && !isTest(path),
  );
  return unexamined(
    foreign.map(({ path }) => path),
    'it runs only JavaScript and TypeScript',
  );
}

/** The tree, or why it cannot be probed. */
async function prepare({ frozen, workspace }: Context, side: 'base' | 'head'): Promise<Tree | string> {
  if ((await workspace.installed(frozen[side])).failure) return `the ${side} did not install`;
  const { tree, build } = await workspace.built(frozen[side]);
  return build && build.exitCode !== 0 ? `the ${side} did not build` : tree;
}

function progressOf({ search, subjects, marks }: Examination): string {
  const modules = `${subjects.length} ${subjects.length === 1 ? 'module' : 'modules'}`;
  const reach = marks.length > 0 ? `, reaching ${search.reached.size} of ${marks.length} changed statements` : '';
  return `compared ${search.probes} probes of ${modules} on the base and the head${reach}; ${ENDINGS[search.ended]}`;
}

function report(examination: Examination, files: ChangedFile[]): Evidence {
  const { proven, subjects, unloadable, marks, search } = examination;
  const found = proven.filter(({ declared }) => !declared).map(({ declared: _, ...observation }) => observation);
  const binding = found.filter(({ effect }) => effect === 'binding');
  const advice = found.filter(({ effect }) => effect === 'advice').slice(0, MAX_ADVICE);
  const disclosures = proven
    .filter(({ declared }) => declared)
    .map(({ path = '', message }) => ({ kind: 'declared-break' as const, path, message }));

  const reached = new Set([...search.reached].map((id) => marks[id]?.file));
  const missed = changedScripts(files)
    .map(({ path }) => path)
    .filter((path) => !reached.has(path) && !unloadable.has(path) && marks.some(({ file }) => file === path));
  const failures = [...unloadable].filter(([file]) => !reached.has(file));
  const notes = [
    ...failures.slice(0, MAX_NAMED).flatMap(([file, why]) => unexamined([file], why)),
    ...unexamined(
      failures.slice(MAX_NAMED).map(([file]) => file),
      'they could not be called',
    ),
    ...unexamined(missed, 'no probe reached the changed lines'),
  ];
  if (subjects.length === 0 && proven.length === 0) {
    return { ...skipped('prober', 'no changed module could be called on both the base and the head'), notes };
  }
  const reason = subjects.length > 0 ? progressOf(examination) : 'loaded the entry points, and could call no module';
  const { checks, observations } = checked('prober', [...binding, ...advice], reason);
  return { checks: checks.map((check) => ({ ...check, reason })), observations, disclosures, notes };
}

/** The pair judge that needs no model: it calls the changed code on the base and on the head, and compares. */
export async function prober(context: Context): Promise<Evidence> {
  const { files } = context.frozen;
  const aim = await findTargets(context.frozen);
  const { targets, leftOut } = aim;
  const notes = [...otherLanguages(files), ...unexamined(leftOut, 'the change has too many modules to call each one')];
  if (targets.length === 0) {
    return { ...skipped('prober', 'no JavaScript or TypeScript module that the base has was changed'), notes };
  }
  const [base, head, { examine }] = await Promise.all([
    prepare(context, 'base'),
    prepare(context, 'head'),
    import('./examine.ts'),
  ]);
  if (typeof head === 'string') return { ...skipped('prober', head), notes };
  if (typeof base === 'string') return { ...skipped('prober', base), notes };
  const evidence = report(await examine(context, aim, base, head), files);
  return { ...evidence, notes: [...notes, ...(evidence.notes ?? [])] };
}
