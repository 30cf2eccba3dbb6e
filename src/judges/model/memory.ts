import type { Context } from '../../context.ts';
import type { Allegation } from './answers.ts';
import type { Seat } from './panel.ts';
import { locate, squeezed } from './quotes.ts';

interface Stored {
  head: string;
  addedLines: string[];
  allegations: Allegation[];
}

/** What a seat said about the previous push of this change. It never enters a request. */
export interface Memory {
  /** Its findings whose code is still there. A model that forgets one must not clear it. */
  earlier: Allegation[];
  /** The seat has seen the quoted code before, as it is now. */
  isUntouched(allegation: Allegation): boolean;
  store(allegations: Allegation[]): Promise<void>;
}

export async function recall({ frozen, cache }: Context, { record }: Seat): Promise<Memory> {
  const key = [record.seat, record.engine, frozen.base, frozen.contract.title];
  const stored = await cache.get<Stored>('reviews', key);
  const lineKey = (path: string, text: string): string => `${path}\n${squeezed(text)}`;
  const addedLines = frozen.files.flatMap(({ path, hunks }) =>
    hunks.flatMap(({ added }) => added.map((text) => lineKey(path, text))),
  );
  const seen = new Set(stored?.addedLines);
  const fresh = addedLines.filter((line) => !seen.has(line)).map((line) => line.split('\n') as [string, string]);
  const located = await Promise.all(
    (stored?.allegations ?? []).map((allegation) => locate(frozen, allegation, Infinity)),
  );

  function isUntouched({ path, side, quote }: Allegation): boolean {
    if (!stored || stored.head === frozen.head || side === 'base') return false;
    const quoted = squeezed(quote);
    return !fresh.some(([file, text]) => file === path && text && (quoted.includes(text) || text.includes(quoted)));
  }

  return {
    earlier: located.filter((allegation) => allegation !== undefined),
    isUntouched,
    store: (allegations) => cache.set('reviews', key, { head: frozen.head, addedLines, allegations } satisfies Stored),
  };
}
