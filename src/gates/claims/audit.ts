import type { Context } from '../../context.ts';
import { clip } from '../../report/plain-text.ts';
import type { Claim } from '../../report/schema.ts';
import { checked, combine, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import { type Assertion, type Ruling, type Stated, unchecked } from './assertion.ts';
import { checkPath } from './check-paths.ts';
import {
  checkAddedTests,
  checkCount,
  checkFails,
  checkFailsOnBase,
  checkPasses,
  checkTestsPass,
} from './check-runs.ts';
import { accountsOf, distinct, extractClaims } from './extract.ts';
import { openPlaces, type Places } from './places.ts';
import { openTrials, type Trials } from './trials.ts';

const MAX_CLAIMS = 200;
const MAX_QUOTED = 300;

async function check(context: Context, trials: Trials, assertion: Assertion): Promise<Ruling | undefined> {
  if (assertion.kind === 'untouched' || assertion.kind === 'exists' || assertion.kind === 'removed')
    return checkPath(context.frozen, assertion.kind, assertion.path);
  const trial = await trials('command' in assertion ? assertion.command : '');
  if (typeof trial === 'string') return unchecked(trial);
  if (assertion.kind === 'count') return checkCount(trial, assertion);
  if (assertion.kind === 'fails-on-base') return checkFailsOnBase(context, trial, assertion.path);
  if (assertion.kind === 'fails') return checkFails(trial);
  if (assertion.kind === 'added-tests-pass') return checkAddedTests(context, trial);
  return assertion.kind === 'passes' ? checkPasses(context, trial) : checkTestsPass(context, trial);
}

/** A command that is given no place is contradicted only if it is so wherever its author may have run it. */
async function checkAnywhere(
  context: Context,
  trials: Trials,
  places: Places,
  claim: Stated,
): Promise<Ruling | undefined> {
  const { assertion } = claim;
  const atRoot = await check(context, trials, assertion);
  if (atRoot?.status !== 'contradicted' || claim.doubt || !('command' in assertion) || !assertion.command)
    return atRoot;
  for (const dir of await places(assertion.command, claim.text)) {
    const there = await check(context, trials, { ...assertion, command: `cd ${dir} && ${assertion.command}` });
    if (there && there.status !== 'contradicted')
      return unchecked(`at the root ${atRoot.evidence}, but the author may have run it in ${dir}: ${there.evidence}`);
  }
  return atRoot;
}

function summaryOf(assertion: Assertion): string {
  const command = 'command' in assertion && assertion.command ? `\`${assertion.command}\`` : 'the test command';
  const path = 'path' in assertion ? assertion.path : undefined;
  if (assertion.kind === 'count')
    return `${assertion.passed} pass${assertion.failed === undefined ? '' : ` and ${assertion.failed} fail`} under ${command}`;
  return {
    passes: `${command} passes`,
    fails: `${command} fails`,
    'tests-pass': 'the tests pass',
    'added-tests-pass': 'the added tests pass',
    'fails-on-base': `${path ?? command} fails on the base too`,
    untouched: `${path} was not touched`,
    exists: `${path} exists`,
    removed: `${path} was removed`,
  }[assertion.kind];
}

function findingOf({ assertion, source }: Stated, { evidence, binds, path, output }: Ruling): Observation {
  const summary = summaryOf(assertion);
  return {
    rule: binds ? 'false-claim' : 'inaccurate-claim',
    key: summary,
    effect: binds ? 'binding' : 'advice',
    path,
    message: `${source === 'description' ? 'The description' : source} says that ${summary}, but ${evidence}.`,
    remedy: 'Make it true, or correct what it says.',
    output,
  };
}

function conclude(claims: Claim[], observations: Observation[]): Evidence {
  if (claims.length === 0) return skipped('claims', 'the author makes no checkable claim');
  const count = (status: Claim['status']): string =>
    `${claims.filter((one) => one.status === status).length} ${status}`;
  const tally = [count('verified'), count('contradicted'), count('unchecked')].join(', ');
  const noneChecked = claims.every(({ status }) => status === 'unchecked');
  return { ...(noneChecked ? skipped('claims', tally) : checked('claims', observations, tally)), claims };
}

/** Finds the claims in the description and the report file, and checks them one at a time. */
export async function audit(context: Context): Promise<Evidence> {
  const accounts = await accountsOf(context.frozen);
  const trials = openTrials(context);
  const places = openPlaces(context);
  const { model } = context;
  const read = model && (await (await import('./model.ts')).readByModel(context, model, accounts));
  const all = distinct(accounts.flatMap(extractClaims), read?.claims);
  const claims: Claim[] = [];
  const observations: Observation[] = [];
  for (const claim of all.slice(0, MAX_CLAIMS)) {
    const found = await checkAnywhere(context, trials, places, claim);
    if (!found) continue;
    const ruling =
      found.status === 'contradicted' && claim.doubt ? unchecked(`${found.evidence}, but ${claim.doubt}`) : found;
    claims.push({
      text: clip(claim.text, MAX_QUOTED),
      source: claim.source,
      status: ruling.status,
      evidence: ruling.evidence,
    });
    if (ruling.status === 'contradicted') observations.push(findingOf(claim, ruling));
  }
  const notes = all.length > MAX_CLAIMS ? [`Only the first ${MAX_CLAIMS} of ${all.length} claims were checked.`] : [];
  return combine([{ ...conclude(claims, observations), notes }, ...(read?.failure ? [read.failure] : [])]);
}
