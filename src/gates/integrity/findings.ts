import type { Disclosure } from '../../report/schema.ts';
import type { Observation } from '../../verdict/evidence.ts';
import { capitalised, nameSome } from '../commands/test-findings.ts';
import { shown } from './cases.ts';
import type { Trial } from './old-tests.ts';
import type { Retirement } from './retirement/retirements.ts';
import { groupBy } from './words.ts';

const MAX_FINDINGS = 25;
const MAX_ADVICE = 5;
const MAX_QUOTED = 200;
const RETIRE = 'name the test in the description with what now covers it, or with the reason that nothing need.';
const ON_HEAD: Record<Trial['outcome'], string> = {
  passes: 'still passes on the head',
  fails: 'fails on the head',
  orphaned: 'fails on the head, which no longer has code that it uses',
  unknown: 'could not be run on the head',
};

type Group = [Trial, ...Trial[]];

function groupsOf(trials: Trial[], keyOf: (trial: Trial) => string): Group[] {
  return [...groupBy(trials, keyOf).values()] as Group[];
}

function named(trials: Trial[]): string {
  return nameSome(trials.map(shown));
}

/** One finding a group, up to a limit; the last then counts the rest. */
function capped(
  groups: Group[],
  limit: number,
  state: (group: Group) => Omit<Observation, 'key' | 'path'>,
): Observation[] {
  const rest = groups.slice(limit).flat();
  const more = ` The same goes for ${rest.length} more: ${named(rest)}.`;
  return groups.slice(0, limit).map((group, index) => {
    const [{ result, home, heirs }] = group;
    const finding = state(group);
    const message = finding.message + (index === limit - 1 && rest.length > 0 ? more : '');
    const line = heirs.find(({ file }) => file === home)?.result.line;
    return { ...finding, message, key: result.name, path: home, line };
  });
}

function singly(trials: Trial[]): Group[] {
  return trials.map((trial) => [trial]);
}

export function hiddenRegressions(trials: Trial[]): Observation[] {
  return capped(singly(trials), MAX_FINDINGS, ([trial]) => ({
    rule: 'hidden-regression',
    effect: 'binding',
    message: `${capitalised(named([trial]))} was ${trial.loss}, and its version from the base fails twice on the head.`,
    remedy: `Fix the code and restore the test. If the new behaviour is meant, assert it exactly, or ${RETIRE}`,
    output: trial.failure?.message?.slice(0, 3000),
  }));
}

export function brokenPromises(trials: Trial[]): Observation[] {
  return capped(singly(trials), MAX_FINDINGS, ([trial]) => ({
    rule: 'behaviour-not-kept',
    effect: 'binding',
    message: `The change says that it keeps behaviour, but the base's version of ${named([trial])} fails twice on the head.`,
    remedy: 'Restore the behaviour, or have the title and description say what changes.',
    output: trial.failure?.message?.slice(0, 3000),
  }));
}

export function unretired(trials: Trial[]): Observation[] {
  return capped(
    groupsOf(trials, ({ file }) => file),
    MAX_FINDINGS,
    (group) => ({
      rule: 'test-not-retired',
      effect: 'binding',
      message: `The policy wants every removed test retired by name, and nothing retires ${named(group)}.`,
      remedy: `Restore it, or ${RETIRE}`,
    }),
  );
}

export function lostCoverage(trials: Trial[]): Observation[] {
  return capped(
    groupsOf(trials, ({ file, loss, outcome }) => `${file} ${loss} ${outcome}`),
    MAX_ADVICE,
    (group) => ({
      rule: 'coverage-lost',
      effect: 'advice',
      message: `${capitalised(named(group))} ${group.length > 1 ? 'were' : 'was'} ${group[0].loss}; the base's version ${ON_HEAD[group[0].outcome]}.`,
      remedy: `Restore it, or ${RETIRE}`,
    }),
  );
}

export function faultyReplacements(retired: Map<Trial, Retirement>): Observation[] {
  const claims = [...retired].flatMap(([trial, { faults }]) => faults.map((fault) => ({ trial, ...fault })));
  return [...groupBy(claims, ({ name }) => name)].slice(0, MAX_FINDINGS).map(([name, group]) => ({
    rule: 'replacement-missing',
    key: name,
    effect: 'binding',
    path: group[0]?.trial.home,
    message: `"${name}" is named as the replacement of ${named(group.map(({ trial }) => trial))}, but ${group[0]?.problem}.`,
    remedy: 'Name a test that the test command runs and that passes, or give the reason that none is needed.',
  }));
}

/** One line a file, with those that fail on the head first. A long list opens with its totals. */
export function retiredTests(reasons: Map<Trial, string>): Disclosure[] {
  const trials = [...reasons.keys()];
  const failing = trials.filter(({ outcome }) => outcome === 'fails' || outcome === 'orphaned');
  const byFile = (some: Trial[]): Group[] =>
    groupsOf(some, (trial) => `${trial.file} ${trial.outcome} ${reasons.get(trial)}`);
  const line = (group: Group): Disclosure => {
    const [first] = group;
    const reason = `${reasons.get(first)}`.replace(/\s+/g, ' ');
    const why = reason.length > MAX_QUOTED ? `${reason.slice(0, MAX_QUOTED)}…` : reason;
    const place = first.result.kind === 'test' && first.file ? ` of ${first.file}` : '';
    const message = `Retired: ${named(group)}${place}. The base's version ${ON_HEAD[first.outcome]}. Reason: ${why}`;
    return { kind: 'retired-test', path: first.file, message };
  };
  const first = (outcome: Trial['outcome']): Trial[] => trials.filter((trial) => trial.outcome === outcome);
  const lines = byFile((['fails', 'orphaned', 'unknown', 'passes'] as const).flatMap(first)).map(line);
  if (lines.length <= MAX_ADVICE) return lines;
  const files = new Set(trials.map(({ file }) => file)).size;
  const message = `${trials.length} tests of ${files} files are retired; ${failing.length} of them fail on the head.`;
  return [{ kind: 'retired-test', path: '', message }, ...lines];
}

export function changedExpectations(trials: Trial[]): Disclosure[] {
  return groupsOf(trials, ({ file }) => file).map((group) => ({
    kind: 'changed-expectation',
    path: group[0].home,
    message: `Changed expectation in ${group[0].home || 'the tests'}: the base's version of ${named(group)} fails on the head.`,
  }));
}
