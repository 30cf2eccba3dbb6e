import type { ChangedFile } from '../freeze/diff.ts';
import { addedSecrets } from '../secrets/added.ts';
import { maskSecrets } from '../secrets/secrets.ts';
import type { Report } from './schema.ts';

/** Ours, and never foreign text. A variable whose value is `PASS_WITH_ISSUES` must not garble them. */
const OWN_FIELDS = new Set(
  'id rule source sources severity status kind seat base head tip digest contract policy'.split(' '),
);
const SEPARATOR = '\n\0\n';

function mapTexts(value: unknown, change: (text: string) => string, inWitness = false): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, inWitness));
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).map(([name, field]) => [
    name,
    OWN_FIELDS.has(name) && !inWitness ? field : mapTexts(field, change, inWitness || name === 'witness'),
  ]);
  return Object.fromEntries(entries);
}

/** Masks, in all foreign text of a report, the change's secrets, the operator's variables and whatever looks like a secret. */
export async function maskReport(
  report: Report,
  files: ChangedFile[],
  variables: Record<string, string>,
): Promise<Report> {
  const { frozen, disclosures, checks, findings, notes, claims, clauses } = report;
  const foreign = { frozen, disclosures, checks, findings, notes, claims, clauses };
  const texts: string[] = [];
  const withoutNul = (text: string): string => text.replaceAll('\0', '\uFFFD');
  mapTexts(foreign, (text) => String(texts.push(withoutNul(text))));
  const values = [...(await addedSecrets(files)).map(({ value }) => value), ...Object.values(variables)];
  const masked = (await maskSecrets(texts.join(SEPARATOR), values)).split(SEPARATOR);
  // A match that ran over the end of one text took a separator with it, so each text is then masked alone.
  const safe =
    masked.length === texts.length ? masked : await Promise.all(texts.map((text) => maskSecrets(text, values)));
  let next = 0;
  return { ...report, ...(mapTexts(foreign, () => safe[next++] ?? '') as typeof foreign) };
}
