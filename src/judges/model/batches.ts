import type { ChangedFile } from '../../freeze/diff.ts';
import { isDocs, isTest } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { heading, hunkTexts, loadTexts, maskedLines } from './diff-text.ts';
import { reasonsToSkip, relatedGroups } from './reading-order.ts';

/** Related files that one conversation reads. */
export interface Batch {
  paths: string[];
  /** Their diff with context, each line of the head numbered. Secrets are masked file by file; mask the whole request too. */
  diff: string;
}

export interface Reading {
  /** Riskiest first. */
  batches: Batch[];
  /** Left out on purpose: lock files, source maps, binary files, and generated files whose source is in the diff. */
  skipped: { path: string; because: string }[];
  /** Files that fit in no batch, whole or in part. */
  unread: string[];
}

/** A file's diff, or some of its hunks, under its heading. */
interface Part {
  path: string;
  text: string;
}

export const MAX_BATCHES = 8;

/** As few parts as the hunks allow. A hunk that is longer than a batch becomes a part that fits nowhere. */
function splitFile(file: ChangedFile, hunks: string[], maxChars: number): Part[] {
  const title = heading(file);
  const parts: Part[] = [];
  for (const hunk of hunks.length > 0 ? hunks : ['']) {
    const last = parts.at(-1);
    if (last && last.text.length + hunk.length <= maxChars) last.text += hunk;
    else parts.push({ path: file.path, text: title + hunk });
  }
  return parts;
}

/** Each group goes whole into the first batch with room for it, and is spread out only where none has. */
function pack(groups: Part[][], maxChars: number): { batches: Batch[]; left: Part[] } {
  const batches = Array.from({ length: MAX_BATCHES }, (): Batch => ({ paths: [], diff: '' }));
  const roomFor = (length: number): Batch | undefined => batches.find(({ diff }) => diff.length + length <= maxChars);
  const left: Part[] = [];
  for (const group of groups) {
    const together = roomFor(group.reduce((sum, { text }) => sum + (text.length > maxChars ? 0 : text.length), 0));
    for (const part of group) {
      const batch = part.text.length > maxChars ? undefined : (together ?? roomFor(part.text.length));
      if (!batch) {
        left.push(part);
        continue;
      }
      if (batch.paths.at(-1) !== part.path) batch.paths.push(part.path);
      batch.diff += part.text;
    }
  }
  return { batches: batches.filter(({ paths }) => paths.length > 0), left };
}

function isSource({ path }: Part): boolean {
  return !isTest(path) && !isDocs(path);
}

/** Tests stay with their source, unless they would take the place of other source. */
function packSourceFirst(groups: Part[][], maxChars: number): ReturnType<typeof pack> {
  const related = pack(groups, maxChars);
  if (!related.left.some((part) => isSource(part) && part.text.length <= maxChars)) return related;
  const sources = groups.map((group) => group.filter(isSource));
  const others = groups.map((group) => group.filter((part) => !isSource(part)));
  return pack([...sources, ...others], maxChars);
}

/** Splits the change so that no batch's diff is longer than `maxChars`. The same change gives the same batches. */
export async function planReading(frozen: Frozen, maxChars: number): Promise<Reading> {
  const reasons = reasonsToSkip(frozen.files);
  const wanted = frozen.files.filter(({ path }) => !reasons.has(path));
  const readable = wanted.filter(({ kind }) => kind !== 'binary');
  const related = relatedGroups(readable, frozen.policy.pair.sensitive);
  const edited = related.flat().filter(({ hunks }) => hunks.length > 0);
  const [baseTexts, headTexts] = await Promise.all([
    loadTexts(
      frozen,
      frozen.base,
      edited.map(({ basePath }) => basePath),
    ),
    loadTexts(
      frozen,
      frozen.head,
      edited.map(({ path }) => path),
    ),
  ]);

  async function partsOf(file: ChangedFile): Promise<Part[]> {
    const texts = [baseTexts.get(file.basePath), headTexts.get(file.path)];
    const [base, head] = await Promise.all(texts.map((text) => (text ? maskedLines(text) : undefined)));
    return splitFile(file, hunkTexts(file, { base, head }, maxChars - heading(file).length), maxChars);
  }

  const groups = await Promise.all(related.map(async (group) => (await Promise.all(group.map(partsOf))).flat()));
  const { batches, left } = packSourceFirst(groups, maxChars);
  const unread = [...left, ...wanted.filter(({ kind }) => kind === 'binary')].map(({ path }) => path);
  const skipped = [...reasons].map(([path, because]) => ({ path, because }));
  return { batches, skipped, unread: [...new Set(unread)] };
}
