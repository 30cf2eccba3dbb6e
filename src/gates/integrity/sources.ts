import type { File } from '@babel/types';
import type { ChangedFile } from '../../freeze/diff.ts';
import { isScript } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { memo } from '../../memo.ts';
import { countSilencers, onlyAddsTests } from './syntax/only-adds.ts';
import { type Outline, outlineOf, parseTestFile, swallowersIn } from './syntax/outline.ts';
import { editedLines, isSnapshot } from './touched.ts';

/** The changed test files of one commit. Each is parsed when first asked for. */
export interface Side {
  texts: Map<string, string>;
  syntax(path: string): File | undefined;
  outline(path: string): Outline | undefined;
}

export interface Sources {
  base: Side;
  head: Side;
}

function openSide(texts: Map<string, string>): Side {
  const syntax = memo((path: string) => parseTestFile(path, texts.get(path)));
  const catching = [...texts].filter(([, text]) => text.includes('catch')).flatMap(([path]) => syntax(path) ?? []);
  const swallowing = new Set(catching.flatMap(swallowersIn));
  const outline = memo((path: string) => {
    const file = syntax(path);
    return file && outlineOf(path, file, swallowing);
  });
  return { texts, syntax, outline };
}

export async function readSources({ repo, base, head }: Frozen, files: ChangedFile[]): Promise<Sources> {
  const text = files.filter(({ kind }) => kind === 'text');
  const [oldPaths, paths] = [text.map(({ basePath }) => basePath), text.map(({ path }) => path)];
  const [before, after] = await Promise.all([repo.readAll(base, oldPaths), repo.readAll(head, paths)]);
  return { base: openSide(before), head: openSide(after) };
}

/** False only where it is certain that this file's change leaves every old test as it was. */
export function mayAlterOldTests(file: ChangedFile, { base, head }: Sources): boolean {
  const { path, status } = file;
  if (status === 'added') return countSilencers(head.syntax(path)) > 0;
  if (status !== 'modified') return true;
  if (isSnapshot(path)) return editedLines(file, 'removed').length > 0;
  if (!isScript(path)) return !/\.d\.[cm]?ts$/.test(path);
  const [before, after] = [base.syntax(path), head.syntax(path)];
  return !before || !after || !onlyAddsTests(before, after);
}
