import type { Witness } from '../../report/schema.ts';
import type { Observation } from '../../verdict/evidence.ts';

/** A finding that still has to be proven. */
export interface Suspect extends Observation {
  witness: Witness;
  /** It would bind, but the contract declares it. */
  declared?: boolean;
}

/** The first line of foreign text, short enough for a sentence. */
export function brief(text: string, length = 140): string {
  const [line = ''] = text.split('\n');
  return line.length > length || line.length < text.length ? `${line.slice(0, length)}…` : line;
}
