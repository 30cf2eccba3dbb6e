import type { Hunk } from '../../freeze/diff.ts';
import type { Site } from './rule.ts';

/** A hunk added lines within the site, or cut lines out of its middle. */
export function isTouched({ line, endLine }: Site, hunks: Hunk[]): boolean {
  return hunks.some(({ headStart, added }) => headStart <= endLine && headStart + added.length > line);
}

const content = ({ fingerprint, key }: Site): string => fingerprint ?? key;
const place = ({ path, key }: Site): string => `${path}\0${key}`;
const contentInFile = (site: Site): string => `${site.path}\0${content(site)}`;
/** From the surest match to the loosest: unchanged, edited where it stands, moved. */
const LIKENESSES = [(site: Site): string => place(site) + content(site), place, contentInFile, content];

function cancelBy(identify: (site: Site) => string, added: Site[], removed: Set<Site>): Site[] {
  const spare = new Map<string, Site[]>();
  for (const site of removed) {
    const alike = spare.get(identify(site)) ?? [];
    alike.push(site);
    spare.set(identify(site), alike);
  }
  return added.filter((site) => {
    const original = spare.get(identify(site))?.pop();
    if (original) removed.delete(original);
    return !original;
  });
}

/**
 * Each site of the base excuses one of the head. What is left is new if a suspect in its file has the same content:
 * between two copies, git may mark either as the added one.
 */
export function newSites(head: Site[], base: Site[], suspects: Site[]): Site[] {
  const unmatched = new Set(base);
  const left = LIKENESSES.reduce((sites, likeness) => cancelBy(likeness, sites, unmatched), head);
  const suspected = new Set(suspects.map(contentInFile));
  return left.filter((site) => suspected.has(contentInFile(site)));
}
