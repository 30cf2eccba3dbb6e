import type { Frozen } from '../../freeze/freeze.ts';
import { declaredBreaks } from '../../freeze/intent.ts';
import type { Disclosure } from '../../report/schema.ts';

const MAX_DISCLOSURES = 20;
const MAX_LENGTH = 300;
const EXPORTING = /\bexports?\b|^\s*"\.\/[^"]*":/;

/** The names on removed or edited lines that exported something, each with its file. */
function touchedExports({ files }: Frozen): Map<string, string> {
  const words = new Map<string, string>();
  for (const { path, hunks } of files) {
    for (const line of hunks.flatMap(({ removed }) => removed).filter((text) => EXPORTING.test(text))) {
      const [exported = ''] = line.split(/\(| from /);
      for (const word of exported.toLowerCase().match(/[\w$-]+/g) ?? []) words.set(word, path);
    }
  }
  return words;
}

/** What the author calls a break. A plain "remove x" is one only where the change touches an export of that name. */
export function disclosuresOf(frozen: Frozen): Disclosure[] {
  const breaks = declaredBreaks(frozen.contract);
  if (breaks.length === 0) return [];
  const exports = touchedExports(frozen);
  const disclosures = new Map<string, Disclosure>();
  for (const { text, explicit, names } of breaks) {
    const path = explicit ? '' : [...names].map((name) => exports.get(name)).find(Boolean);
    const message = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
    if (path !== undefined) disclosures.set(message, { kind: 'declared-break', path, message });
  }
  return [...disclosures.values()].slice(0, MAX_DISCLOSURES);
}
