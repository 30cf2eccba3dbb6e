import type { Context } from '../../context.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import type { Disclosure } from '../../report/schema.ts';
import { checked, type Evidence, skipped } from '../../verdict/evidence.ts';
import { isOtherSource, isOwnScript } from './scope.ts';

const MAX_NAMED_FILES = 10;

function unexamined(paths: string[], why: string): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > MAX_NAMED_FILES ? ` and ${paths.length - MAX_NAMED_FILES} more` : '';
  return [`The reader did not examine ${paths.slice(0, MAX_NAMED_FILES).join(', ')}${more}: ${why}.`];
}

async function readScripts(context: Context): Promise<Evidence> {
  const scripts = context.frozen.files.filter((file) => isOwnScript(file) && file.hunks.length > 0);
  if (scripts.every(({ status }) => status === 'deleted')) {
    return skipped('reader', 'no JavaScript or TypeScript source was added or edited');
  }
  const { examine } = await import('./examine.ts');
  const { observations, notes, coverage } = await examine(context, scripts);
  const { length } = coverage.read;
  const evidence =
    length > 0
      ? checked('reader', observations, `read ${length} changed ${length === 1 ? 'script' : 'scripts'}`)
      : skipped('reader', 'none of the changed scripts could be examined');
  const gaps = [
    unexamined(coverage.tooLarge, 'larger than 1 MiB'),
    unexamined(coverage.unparsed, 'the syntax could not be parsed'),
    unexamined(coverage.generated, 'generated or minified'),
  ];
  return { ...evidence, notes: [...notes, ...gaps.flat()] };
}

async function disclose(frozen: Frozen): Promise<Disclosure[]> {
  const { disclosuresOf } = await import('./disclosures.ts');
  return disclosuresOf(frozen);
}

/** The built-in primary judge: advice on what the change added to its scripts, and the breaks that it declares. */
export async function reader(context: Context): Promise<Evidence> {
  const { frozen } = context;
  const [evidence, disclosures] = await Promise.all([readScripts(context), disclose(frozen)]);
  const foreign = frozen.files.filter((file) => file.status !== 'deleted' && isOtherSource(file));
  const paths = foreign.map(({ path }) => path);
  const notes = [...(evidence.notes ?? []), ...unexamined(paths, 'it reads only JavaScript and TypeScript files')];
  return { ...evidence, disclosures, notes };
}
