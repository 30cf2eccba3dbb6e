import path from 'node:path/posix';
import { isDocs, isScript, isTest } from '../../../freeze/file-kinds.ts';
import type { Frozen } from '../../../freeze/freeze.ts';
import { packageOf } from '../../../freeze/manifests.ts';
import type { Target } from '../targets.ts';

export interface Source {
  file: string;
  text: string;
  onHead: boolean;
  /** The change adds or edits the file. */
  edited: boolean;
}

const MAX_FILES = 150;
const MAX_FILE_BYTES = 600_000;
const MAX_TOTAL_BYTES = 1_500_000;
/** These pages show how things used to be. */
const HISTORY = /change(log|s)|history|migrat|upgrad|release|\bv\d|node_modules|\.changeset/i;

export const isTypes = (file: string): boolean => /\.d\.[cm]?ts$/.test(file);
export const isPage = (file: string): boolean =>
  (isDocs(file) || /(^|\/)readme[^/]*$/i.test(file)) && /\.(md|markdown)$/i.test(file) && !HISTORY.test(file);

/** The head's files that may show how the targets are used, best first, and the base's where they differ. */
export async function readSources({ repo, base, head, files: changed }: Frozen, targets: Target[]): Promise<Source[]> {
  const files = await repo.list(head);
  const dirs = new Set(targets.flatMap(({ file, entry }) => [packageOf(file, files), entry?.dir]));
  const stems = new Set(targets.map(({ file }) => `/${path.parse(file.replace(/\/index\.\w+$/, '')).name}`));
  const mentions = new Set((await repo.search(head, [...stems])).map((match) => match.path));
  const [own, edited] = [new Set(targets.map(({ file }) => file)), new Map(changed.map((file) => [file.path, file]))];
  const preferences = [
    (file: string) => /^readme/i.test(path.basename(file)),
    (file: string) => edited.has(file) && (isTest(file) || isPage(file) || isTypes(file)),
    (file: string) => own.has(file) || /(^|\/)(index\.d\.\w+|types?\.ts)$/.test(file),
    (file: string) => isTest(file) && mentions.has(file),
    (file: string) => edited.has(file) || isTypes(file),
    (file: string) => mentions.has(file) || isTest(file) || isPage(file),
    () => true,
  ];
  const chosen: string[] = [];
  let bytes = 0;
  const candidates = [...files]
    .filter(([file, { size }]) => size <= MAX_FILE_BYTES && (isScript(file) || isTypes(file) || isPage(file)))
    .filter(([file]) => !/\.min\./.test(file) && (mentions.has(file) || dirs.has(packageOf(file, files))))
    .map(([file, { size }]) => ({ file, size, rank: preferences.findIndex((prefers) => prefers(file)) }))
    .sort((a, b) => a.rank - b.rank);
  for (const { file, size } of candidates) {
    if (chosen.length >= MAX_FILES || bytes + size > MAX_TOTAL_BYTES) continue;
    chosen.push(file);
    bytes += size;
  }
  const formerly = chosen.flatMap((file) => edited.get(file)?.basePath ?? []);
  const [after, before] = await Promise.all([repo.readAll(head, chosen), repo.readAll(base, formerly)]);
  return [
    ...[...after].map(([file, text]) => ({ file, text, onHead: true, edited: edited.has(file) })),
    ...[...before].map(([file, text]) => ({ file, text, onHead: false, edited: true })),
  ];
}
