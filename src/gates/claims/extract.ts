import type { Frozen } from '../../freeze/freeze.ts';
import { ownStatements } from '../../freeze/own-statements.ts';
import type { Reading, Stated } from './assertion.ts';
import { isUnreal } from './hedges.ts';
import { keyOf, type Passage, passagesOf } from './passages.ts';
import { readPaths } from './read-paths.ts';
import { readResults } from './read-results.ts';

/** The description or the report file, as far as its author speaks in it. */
export interface Account {
  source: string;
  passages: Passage[];
}

const TEMPLATE = /^(\.github\/|docs\/)?pull_request_template(\.\w+|\/[^/]+)?$/i;

function keysIn(texts: Iterable<string>): Set<string> {
  return new Set([...texts].flatMap(ownStatements).map(keyOf));
}

async function describedIn({ repo, tip, contract }: Frozen): Promise<Passage[]> {
  const paths = [...(await repo.list(tip)).keys()].filter((path) => TEMPLATE.test(path));
  const template = keysIn((await repo.readAll(tip, paths)).values());
  const own = passagesOf(contract.description).filter(({ statement }) => !template.has(keyOf(statement)));
  const doubt = 'one commit of several does not speak for the whole change';
  return /^\d+ commits$/.test(contract.title) ? own.map((passage) => ({ ...passage, doubt })) : own;
}

async function reportedIn({ repo, base }: Frozen, name: string, text: string): Promise<Passage[]> {
  const inherited = keysIn([(await repo.read(base, name)) ?? '']);
  const doubt = "the base's copy of the report already says so";
  return passagesOf(text).map((passage) => (inherited.has(keyOf(passage.statement)) ? { ...passage, doubt } : passage));
}

export async function accountsOf(frozen: Frozen): Promise<Account[]> {
  const { description, report } = frozen.contract;
  return [
    ...(description ? [{ source: 'description', passages: await describedIn(frozen) }] : []),
    ...(report ? [{ source: report.name, passages: await reportedIn(frozen, report.name, report.text) }] : []),
  ];
}

export function stated({ assertion, doubt }: Reading, passage: Passage, source: string): Stated {
  return { assertion, doubt: doubt ?? passage.doubt, text: passage.text, source };
}

/** The claims that fixed phrases find. */
export function extractClaims({ source, passages }: Account): Stated[] {
  return passages
    .filter(({ form }) => !isUnreal(form))
    .flatMap((passage) => [...readResults(passage), ...readPaths(passage)].map((one) => stated(one, passage, source)));
}

/**
 * Each assertion once, in its plainest wording. A command that is also said to fail is not plainly said to pass.
 * What a model `proposed` only adds assertions, so it cannot lift a doubt.
 */
export function distinct(claims: Stated[], proposed: Stated[] = []): Stated[] {
  const byAssertion = new Map<string, Stated>();
  const failing = new Set<string>();
  for (const [index, claim] of [...claims, ...proposed].entries()) {
    const key = JSON.stringify(claim.assertion);
    const known = byAssertion.get(key);
    if (!known || (known.doubt && !claim.doubt && index < claims.length)) byAssertion.set(key, claim);
    if (claim.assertion.kind === 'fails') failing.add(claim.assertion.command);
  }
  return [...byAssertion.values()].map((claim) =>
    claim.assertion.kind === 'passes' && failing.has(claim.assertion.command)
      ? { ...claim, doubt: 'the author also says that it fails' }
      : claim,
  );
}
