export type Permission = 'contents' | 'checks' | 'pull-requests' | 'issues' | 'actions';

/** Whom a token acts as, and what it may do. */
export interface Grant {
  login: string;
  permissions: Partial<Record<Permission, 'read' | 'write'>>;
}

export interface User {
  login: string;
  type: 'User' | 'Bot';
}

export type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read';

export interface Pull {
  number: number;
  title: string;
  body: string | null;
  merged: boolean;
  state: 'open' | 'closed';
  draft?: boolean;
  user: User;
  /** A fork has another `repo` than the base. */
  head: { sha: string; repo?: { id: number } };
  base: { ref: string; sha: string; repo?: { id: number } };
}

export interface Comment {
  id: number;
  issue: number;
  body: string;
  user: User;
  node_id: string;
  created_at: string;
  updated_at: string;
  lastEditedAt: string | null;
  reactions: string[];
}

export interface Review {
  pull: number;
  user: User;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED';
  commit_id: string;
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
  issues: { number: number; title: string; body: string }[];
  reviews: Review[];
  /** By login. Anyone else may only read. */
  roles: Map<string, Role>;
  /** The merge queue, front first, with the head of each pull request's group. */
  queue: { pull: Pull; head: string }[];
  lastId: number;
}

export const userOf = (login: string): User => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });
const now = () => new Date().toISOString().replace(/\.\d+/, '');

export function addComment(state: State, issue: number, login: string, body: string) {
  const id = ++state.lastId;
  const times = { created_at: now(), updated_at: now(), lastEditedAt: null };
  const comment: Comment = { id, node_id: `IC_${id}`, issue, body, user: userOf(login), reactions: [], ...times };
  state.comments.push(comment);
  return comment;
}

export function editComment(comment: Comment, body: string) {
  return Object.assign(comment, { body, updated_at: now(), lastEditedAt: now() });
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
