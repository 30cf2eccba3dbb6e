import type { File, Node } from '@babel/types';
import type { Frozen } from '../../freeze/freeze.ts';

export interface Script {
  path: string;
  source: string;
  ast: File;
}

/** A place that a rule would point at. It holds no syntax tree, so that each tree can be dropped once it is read. */
export interface Site {
  path: string;
  line: number;
  endLine: number;
  /** Tells it from other sites in its file, whatever its line. */
  key: string;
  /** What stays the same when the code moves to another function or file. Default: the key. */
  fingerprint?: string;
  message: string;
}

export interface Rule<Found extends Site = Site> {
  id: string;
  remedy: string;
  /** Most rules leave tests and examples alone, where stubs and suppressions are ordinary. */
  readsTests?: boolean;
  /** Every site in one file, old or new. */
  find(script: Script): Found[];
  /** Keeps those that the rest of the repository does not explain. Called once, and only with sites. */
  confirm?(sites: Found[], frozen: Frozen): Promise<Found[]>;
}

export function placeOf({ path }: Script, { loc }: Pick<Node, 'loc'>): Pick<Site, 'path' | 'line' | 'endLine'> {
  return { path, line: loc?.start.line ?? 1, endLine: loc?.end.line ?? 1 };
}

export function textOf({ source }: Script, { start, end }: Node): string {
  return source.slice(start ?? 0, end ?? 0);
}
