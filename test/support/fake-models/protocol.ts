import type { IncomingMessage } from 'node:http';

/** A request, in the same terms for every protocol. */
export interface Asked {
  model: string;
  instructions: string;
  context: string;
  /** The tools that the model may call now. */
  tools: string[];
  /** What the tools have returned so far. */
  results: string[];
  body: unknown;
}

export interface Said {
  text?: string;
  thinking?: string;
  /** An input that is a string is sent as it is. */
  calls?: { name: string; input: unknown }[];
  refused?: boolean;
  /** `input` includes `cached`. */
  usage?: { input: number; cached: number; output: number };
}

export type Turn = Said & Required<Pick<Said, 'calls' | 'usage'>> & { id: string };

export interface Protocol {
  keyVariable: string;
  urlVariable: string;
  /** What the operator writes after the host. */
  urlPath: string;
  keyOf(request: IncomingMessage): unknown;
  /** Throws where the provider would answer 400. */
  read(request: IncomingMessage, body: unknown): Omit<Asked, 'body'>;
  /** The reply as events. The last is the one that completes it. */
  write(turn: Turn): object[];
  error(status: number, message: string): object;
}

export const SIGNATURE = 'signed-by-the-provider';

export function argumentsOf(input: unknown): string {
  return typeof input === 'string' ? input : JSON.stringify(input);
}

export function bearerOf(request: IncomingMessage): string | undefined {
  return request.headers.authorization?.match(/^Bearer (.*)/)?.[1];
}
