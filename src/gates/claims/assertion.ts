import type { Claim } from '../../report/schema.ts';

/** What a claim says, in a form that can be checked. An empty `command` means the repository's test command. */
export type Assertion =
  | { kind: 'passes' | 'fails'; command: string }
  | { kind: 'tests-pass' | 'added-tests-pass' }
  | { kind: 'count'; command: string; passed: number; failed?: number }
  | { kind: 'fails-on-base'; command: string; path?: string }
  | { kind: 'untouched' | 'exists' | 'removed'; path: string };

export interface Reading {
  assertion: Assertion;
  /** Why the author may have meant something narrower. Such a claim can be verified, and never contradicted. */
  doubt?: string;
}

export interface Stated extends Reading, Pick<Claim, 'text' | 'source'> {}

export interface Ruling extends Pick<Claim, 'status' | 'evidence'> {
  /** The contradiction was reproduced, and is of a kind that fails the check. */
  binds?: boolean;
  path?: string;
  output?: string;
}

export function verified(evidence: string): Ruling {
  return { status: 'verified', evidence };
}

export function unchecked(evidence: string): Ruling {
  return { status: 'unchecked', evidence };
}

export function contradicted(evidence: string, details: Pick<Ruling, 'binds' | 'path' | 'output'> = {}): Ruling {
  return { status: 'contradicted', evidence, ...details };
}
