/** A module by its file, or as an entry point of the package in a folder. Paths start at the repository's root. */
export type Address = { file: string; formerly?: string } | { package: string; subpath: string };

/** Undefined: in whichever way works, transpiling if need be. */
export type LoadBy = 'import' | 'require' | undefined;

export interface Callable {
  path: string[];
  arity: number;
  isClass: boolean;
}

export type Surface =
  { error: string } | { error?: undefined; names: string[]; callables: Callable[]; isNamespace: boolean };

/** What a caller sees of one step. Each text is the same whenever the behaviour is. */
export interface Seen {
  /** As in `returns 0`, `throws TypeError: no name`, `resolves 'a'`, `stays pending` or `hangs`. */
  result: string;
  /** The step's arguments afterwards, or `unchanged`. */
  arguments: string;
  /** Each call of the step's callbacks, in order, as in `[1] later:#2[null]`. `#2` is the step's second callback. */
  callbacks: string;
  /** The engine's message, where the result is an error that no `throw` statement made. */
  accident?: string;
  /** The step drew random numbers, so its values say nothing. */
  random?: boolean;
  /** What can be called on the result. An empty name is the result itself. */
  methods?: string[];
}

export interface Trace {
  steps: Seen[];
  /** The ids of the marks on changed lines that ran. */
  reached: number[];
  /** The ids of the branches that ran, a character each. */
  branches: string;
  /** How many branches ran in all, which stands for the time taken and is the same on every run. */
  work: number;
  /** What the public fields of the instances among the results hold at the end, by `step.path.to.field`. */
  fields?: Record<string, string>;
}

/** A survey is answered by a `Surface`, and a program by a `Trace`. */
export type Request = { address: Address; by?: LoadBy; program?: string };

/** Stands before the name of a getter among `methods`. */
export const GETTER = 'get ';

/** Stands before a call of a callback that came after its step had returned. */
export const LATER = 'later:';

/** The arguments in `Seen.callbacks`, without what says when each call came and to which callback. */
export function withoutLabels(callbacks: string): string {
  return callbacks.replace(/(?<=^|\] )(later:)?(#\d+)?(?=\[)/g, '');
}

export const HANGS: Seen = { result: 'hangs', arguments: 'unchanged', callbacks: '' };

/** The global set in which instrumented code records its marks during a search. */
export const REACHED = '__pairVerifyReached';

/** The global function that instrumented code calls with a branch's id and its condition, which it gives back. */
export const BRANCH = '__pairVerifyBranch';

/** An id travels as one character, so it stays below the surrogates. */
export const MAX_BRANCHES = 0xd800;
