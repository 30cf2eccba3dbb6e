import { isBuiltin } from 'node:module';
import type { Context } from '../../../context.ts';
import type { ChangedFile } from '../../../freeze/diff.ts';
import { lackIn } from '../../../gates/commands/lack.ts';
import { planFor } from '../../../gates/commands/sides.ts';
import { failuresOf, lookUpIn, passedIn } from '../../../gates/commands/test-blame.ts';
import { narrowed } from '../../../gates/commands/test-failures.ts';
import { type Case, casesOf, shown } from '../../../gates/integrity/cases.ts';
import { readSources, type Sources } from '../../../gates/integrity/sources.ts';
import { readTouched, type Touched } from '../../../gates/integrity/touched.ts';
import { type Invocation, openRuns } from '../../../gates/runs.ts';
import type { TestResult, TestRun } from '../../../runners/results.ts';
import { checked, type Evidence, type Observation, skipped } from '../../../verdict/evidence.ts';
import { ID } from './promise.ts';
import { changesRunningCode } from './running-code.ts';

const MAX_NAMED = 3;
const MISSING_PACKAGE =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?([@\w][\w@./-]*)/;

function labelOf({ kind, name, file }: TestResult): string {
  return kind === 'file' ? file : `"${name}"`;
}

/** The head's tests, fixtures, snapshots and runner settings, to lay over the base. */
async function headTests({ frozen }: Context, { tests, config }: Touched): Promise<Invocation['files']> {
  const files = [...tests, ...config];
  const gone = files.filter(({ status }) => status === 'deleted' || status === 'renamed');
  const texts = files.filter(({ kind }) => kind === 'text').map(({ path }) => path);
  return Object.fromEntries([
    ...gone.map(({ basePath }) => [basePath, null]),
    ...(await frozen.repo.readAll(frozen.head, texts)),
  ]);
}

/** What the base lacks besides the change's code, if that may be why a test fails there. */
function unfairness({ message = '', file }: TestResult, { tests }: Touched, { head }: Sources): string | undefined {
  const missing = MISSING_PACKAGE.exec(message)?.[1];
  if (missing && !isBuiltin(missing) && head.texts.get(file)?.includes(missing)) return missing;
  const unlaid = tests.filter(({ kind }) => kind !== 'text').map(({ path }) => path.replace(/.*\//, ''));
  return lackIn(message)?.what ?? unlaid.find((name) => message.includes(name));
}

/** Those that the change wrote or edited. A test that only moved or got another title is neither. */
function newAmong(cases: Case[], files: ChangedFile[], sources: Sources, base: TestRun): Case[] {
  const outlines = files.flatMap(({ basePath }) => sources.base.outline(basePath) ?? []);
  const bodies = new Set(outlines.flatMap(({ tests, whole }) => [whole, ...tests]).map(({ body }) => body));
  const names = new Set(base.tests.map(({ name }) => name));
  return cases.filter(({ shape, result }) => {
    if (shape && !bodies.has(shape.body)) return true;
    // A row of a table shows only by its name.
    return (!shape || shape.table) && !names.has(result.name);
  });
}

function advise(cases: Case[]): Observation {
  const { result, file, shape } = cases[0] as Case;
  const more = cases.length > MAX_NAMED ? ` and ${cases.length - MAX_NAMED} more` : '';
  const named = `${cases.slice(0, MAX_NAMED).map(shown).map(labelOf).join(', ')}${more}`;
  const [noun, verb] = cases.length === 1 ? ['test', 'passes'] : ['tests', 'pass'];
  return {
    rule: 'test-passes-without-change',
    key: result.name,
    effect: 'advice',
    path: file,
    line: shape?.node.loc?.start.line ?? result.line,
    message: `The new or changed ${noun} ${named} also ${verb} on the base's code, without this change.`,
    remedy: 'Give a test an input on which the old code goes wrong, and see it fail without the change.',
  };
}

/**
 * The tests go onto the base, and not the base's code onto the head, so that the built output and the installed
 * packages are the base's too: either may be where the fix lies.
 */
export async function tryNewTests(context: Context): Promise<Evidence> {
  const { frozen } = context;
  if (!(await changesRunningCode(frozen))) return skipped(ID, 'no JavaScript or TypeScript that runs was changed');
  const [touched, { own }] = await Promise.all([readTouched(frozen), planFor(context, 'test')]);
  if (!own?.base) return skipped(ID, 'the base or the head has no test command');
  for (const side of ['head', 'base'] as const) {
    const { failure, build } = await context.runs.prepare(frozen[side]);
    if (failure || (build && build.exitCode !== 0)) return skipped(ID, `the ${side} did not install or build`);
  }
  const [head, sources] = await Promise.all([context.runs.tests(own.head), readSources(frozen, touched.tests)]);
  const cases = casesOf(head, sources.head).filter(({ file }) => sources.head.texts.has(file));
  if (cases.length === 0) return skipped(ID, 'no result belongs to a changed test file');

  const runs = openRuns({ ...context, background: true });
  const onHead = lookUpIn(head);
  const passingFiles = new Set(passedIn(head).map(({ file }) => file));
  const passedOnHead = (test: TestResult): boolean =>
    onHead(test) ? onHead(test)?.status === 'passed' : test.kind === 'file' && passingFiles.has(test.file);

  /** Undefined where nothing that passes on the head fails in this run. */
  function ruleOn(run: TestRun): Evidence | undefined {
    if (run.timedOut || run.setupFailed) return skipped(ID, "the tests did not finish on the base's code");
    const failures = failuresOf(run).filter(passedOnHead);
    const lacks = failures.map((test) => unfairness(test, touched, sources));
    const holding = failures.find((_, n) => !lacks[n]);
    if (holding) return checked(ID, [], `${labelOf(holding)} fails without the change`);
    return lacks[0] ? skipped(ID, `the tests need ${lacks[0]}, which the base lacks`) : undefined;
  }

  const laid = { ...own.base, files: await headTests(context, touched) };
  const results = cases.map(shown);
  const without = await runs.tests(narrowed(laid, results, 0));
  const ruling = ruleOn(without);
  if (ruling) return ruling;

  const oldFiles = touched.tests.filter(({ status }) => status !== 'added').map(({ basePath }) => basePath);
  const needsNames = oldFiles.length > 0 && cases.some(({ shape }) => !shape || shape.table);
  const before = needsNames ? await runs.tests({ ...own.base, only: oldFiles }) : { ...without, tests: [] };
  const fresh = newAmong(cases, touched.tests, sources, before);
  if (fresh.length === 0) return skipped(ID, 'no test is new or changed');
  const onBase = lookUpIn(without);
  const unsettled = fresh.find(({ result }) => result.status !== 'passed' || onBase(result)?.status !== 'passed');
  if (unsettled)
    return skipped(ID, `${labelOf(shown(unsettled))} did not pass on the head, or did not run on the base`);

  // A changed fixture, snapshot or helper may make a test in any other file fail.
  const ran = new Set(cases.map(({ file }) => file));
  const hasSupport = touched.tests.some(({ path, status }) => status !== 'deleted' && !ran.has(path));
  const elsewhere = hasSupport ? ruleOn(await runs.tests(laid)) : undefined;
  return elsewhere ?? checked(ID, [advise(fresh)], 'no new or changed test fails without the change');
}
