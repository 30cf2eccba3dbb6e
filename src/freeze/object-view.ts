import fs from 'node:fs/promises';
import path from 'node:path';
import { WrongCall } from '../errors.ts';
import { tryGit } from './git.ts';
import { openRepository, type Repository } from './repository.ts';

export interface Clone {
  dir: string;
  objects: string;
  /** `sha1` or `sha256`. */
  format: string;
}

export async function locateClone(dir: string): Promise<Clone> {
  const query = ['rev-parse', '--path-format=absolute', '--git-path', 'objects', '--show-object-format'];
  const { ok, stdout, problem } = await tryGit(dir, query);
  if (!ok) throw new WrongCall(`${dir} is not a git repository that can be read: ${problem}`);
  const [objects = '', format = ''] = stdout.toString().split('\n');
  return { dir, objects, format };
}

/** Writes the least that git accepts as a repository. It saves a process over `git init`. */
export async function writeGitDir(gitDir: string, format: string, head: string, bare: boolean): Promise<void> {
  await Promise.all(
    ['objects/info', 'objects/pack', 'refs'].map((sub) => fs.mkdir(path.join(gitDir, sub), { recursive: true })),
  );
  const extension = format === 'sha1' ? '' : `repositoryformatversion = 1\n[extensions]\nobjectformat = ${format}\n`;
  await fs.writeFile(path.join(gitDir, 'config'), `[core]\nbare = ${bare}\n${extension}`);
  await fs.writeFile(path.join(gitDir, 'HEAD'), `${head}\n`);
}

/** A bare repository in `gitDir` that borrows the clone's objects, and has none of its settings, refs or files. */
export async function viewObjects(clone: Clone, gitDir: string): Promise<Repository> {
  await writeGitDir(gitDir, clone.format, 'ref: refs/heads/none', true);
  await fs.writeFile(path.join(gitDir, 'objects/info/alternates'), `${clone.objects}\n`);
  return openRepository(gitDir);
}
