import type { Change } from '../freeze/freeze.ts';
import type { VerifyOptions } from '../verify.ts';
import type { RepositoryName } from './client.ts';

/** One commit that an event asks about. It is plain JSON, so it can wait in a queue. */
export type Subject = RepositoryName & { head: string } & (
    | { kind: 'pull'; number: number }
    | { kind: 'group'; baseBranch: string; queueBranch: string }
    /** To the default branch. It gets no verdict, and only warms the caches. */
    | { kind: 'push' }
  );

/** A pull request's or a merge group's. */
export type Judged = Exclude<Subject, { kind: 'push' }>;

/** What GitHub says now about a subject: all that `verify` needs, besides what the operator supplies. */
export interface Assignment {
  change: Omit<Change, 'repo' | 'remote'>;
  /** `mode` is set only where a command asked for one on this commit. */
  options: Pick<VerifyOptions, 'mode' | 'draft' | 'decisions'>;
  /** Why its workflow runs get none of the repository's secrets, as for a fork or Dependabot. */
  keylessBecause?: string;
  /** A writer has asked for a run on this very commit, so the App may use models even for a fork. */
  askedByWriter: boolean;
}
