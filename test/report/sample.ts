import fc from 'fast-check';
import { assemble } from '../../src/report/assemble.ts';
import type { Judge, Report } from '../../src/report/schema.ts';
import { attribute } from '../../src/verdict/arm.ts';
import { type Decisions, decide } from '../../src/verdict/decisions.ts';
import { checked, combine, type Evidence, type Observation } from '../../src/verdict/evidence.ts';

export const HEAD = 'c'.repeat(40);

export function fault(overrides: Partial<Observation> = {}): Observation {
  return {
    rule: 'behaviour-changed',
    key: overrides.message ?? 'total',
    effect: 'binding',
    path: 'src/total.js',
    line: 3,
    message: 'total gives another result for an empty list.',
    witness: {
      files: { 'w.js': 'check()' },
      command: 'node w.js',
      timeout: 5,
      input: 'total([])',
      base: '0',
      head: 'NaN',
    },
    ...overrides,
  };
}

export function judge(overrides: Partial<Judge> = {}): Judge {
  const usage = { inputTokens: 12_345, cachedTokens: 0, outputTokens: 678, costUsd: 0.123 };
  return { seat: 'primary', engine: 'anthropic:large', calls: 1, ...usage, wallMs: 4200, dropped: 0, ...overrides };
}

/** A report put together as the pipeline does it. With no `pair`, the pair did not run. */
export function reportOf(gates: Evidence[], pair?: Observation[], head = HEAD) {
  const frozen = {
    base: 'a'.repeat(40),
    tip: 'b'.repeat(40),
    head,
    digest: 'd',
    title: 'T',
    contract: 'c',
    policy: 'base',
  } as const;
  const arm = pair
    ? { reasons: ['code changed'], parts: [attribute(checked('prober', pair, 'no difference'), 'pair')], wallMs: 3000 }
    : { reasons: [], skippedBecause: 'only docs changed' };
  const arms = { solo: [attribute(combine(gates), 'gate')], soloWallMs: 2000, pair: arm };
  return assemble({ frozen, files: [] }, 'gated', arms, { absent: [] });
}

export function decided(report: Report, decisions: Partial<Decisions>) {
  const all = { dismissals: [], isApproved: async () => true, ...decisions };
  return decide(report, all, { trial: false, requireApproval: false });
}

/** A report that holds `text` wherever a change, a test or a model can put any. */
export function reportQuoting(text: string) {
  const witness = { files: { [text]: text }, command: text, timeout: 1, input: text, base: text, head: text };
  const observation = fault({ message: text, path: text, remedy: `${text}\n${text}`, output: text, witness });
  const report = reportOf([
    checked(text, [observation, { ...observation, key: `${text}2`, effect: 'advice' }], ''),
    { checks: [], observations: [], notes: [text], disclosures: [{ kind: 'retired-test', path: text, message: text }] },
  ]);
  return {
    ...report,
    pair: { ...report.pair, reasons: [text], skippedBecause: text },
    judges: [judge({ engine: text })],
    claims: [{ text, source: text, status: 'contradicted' as const, evidence: text }],
    clauses: [{ text, status: 'unmet' as const, evidence: text }],
  };
}

const SYNTAX = [
  ...'`*_~[]()<>!|\\#@:&$-+=.,"\' \n\r\t\u001b\u0007\u009b\u202e\u2028\u00a0\ud83d',
  ...['@octocat', '#12', 'GH-12', 'a/b#1', 'https://example.com', 'www.example.com', 'www.', 'a@example.com', ':tada:'],
  ...['![a](b)', '[a](b)', '[^1]', '<img src=x>', '</details>', '<!-- pair-verify -->', '&#64;a', 'deadbeef', '[ ] '],
  ...[' "', '" ', ' `', '` '],
  ...['```', '\n```\n', '~~~', '\n\n', '\n# ', '\n---\n', '| a | b |\n|-|-|\n', '1. ', '1) ', '    ', 'word', ' word '],
  ...['\n::error::x', '  ::stop-commands::x', '##[error]', '##vso[task]', '\u001b[2J', '\u001b]0;title\u0007'],
];

export const foreignText = fc
  .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...SYNTAX) }, fc.string({ maxLength: 4 })), { minLength: 1 })
  .map((pieces) => pieces.join(''));
