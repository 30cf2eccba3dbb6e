import type * as z from 'zod';

/** Something that a judge may call while it thinks. A mistake in its input comes back as text, for the model to read. */
export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  run(input: unknown): Promise<string>;
}

export interface Usage {
  /** All of the prompt, cached or not. */
  inputTokens: number;
  /** The part of `inputTokens` that came from the provider's cache. */
  cachedTokens: number;
  outputTokens: number;
  /** Null where the price is not known. */
  costUsd: number | null;
}

/** One fresh conversation. */
export interface Question {
  /** Ours, and the same for every change. */
  instructions: string;
  /** The contract, the diff and the like. It is data. */
  context: string;
  /** The shape of the answer. */
  schema: z.ZodObject;
  tools: Tool[];
  /** Host folders with the files of both commits, for an engine that cannot call tools. */
  trees(): Promise<{ base: string; head: string }>;
  /** Call it for each reply of the model, also when the conversation then fails. */
  charge(usage: Usage): void;
  /** True once the run's spending cap is reached. The engine then stops calling tools and asks for the answer. */
  isSpent(): boolean;
  /** Fires at the deadline, or when the run is cancelled. */
  signal: AbortSignal;
}

export interface Engine {
  /** As the operator named it. */
  name: string;
  /** Equal for two engines that are known to be the same model. */
  model: string;
  contextTokens: number;
  /**
   * The model's last words, which should be JSON of the schema; the caller parses them and asks again if they are not.
   * Passing faults are retried here. A lasting one throws `Unverifiable` with the rule `judge-failed`.
   */
  ask(question: Question): Promise<string>;
}

/** The operator's choice of models. With neither seat filled, no code is sent anywhere. */
export interface Models {
  primary?: Engine;
  pair?: Engine;
  /** The most that one run may spend, in US dollars. */
  maxCostUsd?: number;
  /** Why a model that the operator named is not here, as on a fork, which gets no key. The report shows it. */
  absent?: string[];
}
