import type { Witness } from '../../report/schema.ts';
import type { Observation } from '../../verdict/evidence.ts';

/** A finding that still has to be proven. */
export interface Suspect extends Observation {
  witness: Witness;
  /** Tried in order if the witness cannot be proven. */
  fallbacks?: Witness[];
  /** It would bind, but the contract declares it. */
  declared?: boolean;
}

/** A suspect's fields for these witnesses, which come best first. */
export function witnessed(
  witnesses: Witness[],
  shown?: Pick<Witness, 'input' | 'base' | 'head'>,
): Pick<Suspect, 'witness' | 'fallbacks'> {
  const [witness, ...fallbacks] = witnesses.map((one) => ({ ...one, ...shown }));
  return { witness: witness as Witness, fallbacks };
}

/** The suspect with the first of its witnesses that is proven, if any is. */
export async function firstProven(
  { fallbacks = [], ...suspect }: Suspect,
  proves: (suspect: Suspect) => Promise<boolean>,
): Promise<Suspect | undefined> {
  for (const witness of [suspect.witness, ...fallbacks]) {
    if (await proves({ ...suspect, witness })) return { ...suspect, witness };
  }
  return undefined;
}

/** The first line of foreign text, short enough for a sentence. */
export function brief(text: string, length = 140): string {
  const [line = ''] = text.split('\n');
  return line.length > length || line.length < text.length ? `${line.slice(0, length)}…` : line;
}
