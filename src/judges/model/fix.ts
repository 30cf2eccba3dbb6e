import type { Context } from '../../context.ts';
import { treeFor } from '../../driver/with-app.ts';
import { runWitness } from '../../proof/witness.ts';
import type { Finding, Witness } from '../../report/schema.ts';
import type { Allegation } from './answers.ts';
import { squeezed } from './quotes.ts';

const MAX_FIX_CHARS = 4000;

/** A model's fix is offered only if it replaces whole lines, and the witness holds with it in place. */
export async function provenFix(
  context: Context,
  { path, side, line, quote, fix }: Allegation,
  witness: Witness,
): Promise<Finding['fix']> {
  if (fix === null || fix.length > MAX_FIX_CHARS || side !== 'head') return undefined;
  const { frozen, signal } = context;
  const lines = (await frozen.repo.read(frozen.head, path))?.split('\n') ?? [];
  const count = quote.trim().split('\n').length;
  if (squeezed(lines.slice(line - 1, line - 1 + count).join('')) !== squeezed(quote)) return undefined;
  const text = fix.replace(/\n$/, '');
  const files = { ...witness.files, [path]: lines.toSpliced(line - 1, count, text).join('\n') };
  const { standing } = await runWitness(
    (await treeFor(context, frozen.head, witness)).tree,
    { ...witness, files },
    signal,
  );
  return standing === 'holds' ? { startLine: line, endLine: line + count - 1, text } : undefined;
}
