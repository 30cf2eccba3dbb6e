export type Permission = 'contents' | 'checks' | 'pull-requests';

/** Whom a token acts as, and what it may do. */
export interface Grant {
  login: string;
  permissions: Partial<Record<Permission, 'read' | 'write'>>;
}

export interface Pull {
  number: number;
  title: string;
  body: string | null;
  merged: boolean;
  head: { sha: string };
  base: { ref: string; sha: string };
}

export interface Comment {
  id: number;
  issue: number;
  body: string;
  user: { login: string };
}

export interface CheckRun {
  id: number;
  name: string;
  head_sha: string;
  external_id?: string;
  status: string;
  conclusion?: string;
  output: { title: string; summary: string; annotations_count: number };
  annotations: object[];
}

export interface State {
  /** The bare repository. */
  gitDir: string;
  tokens: Map<string, Grant>;
  pulls: Pull[];
  comments: Comment[];
  checkRuns: CheckRun[];
  lastId: number;
}

/** An answer other than success. A 422 also fails the test, since the product sent what GitHub would refuse. */
export class Refusal extends Error {
  status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function found<T>(value: T | undefined) {
  if (value === undefined) throw new Refusal(404, 'Not Found');
  return value;
}
