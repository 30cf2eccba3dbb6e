import fs from 'node:fs/promises';
import path from 'node:path';
import { git, NO_USER_CONFIG } from '../freeze/git.ts';
import { writeGitDir } from '../freeze/object-view.ts';
import type { Repository } from '../freeze/repository.ts';

/**
 * Writes a commit into `dir` as a clone of depth one, like a CI checkout. Scripts that ask git about their tree work,
 * and nothing else of the user's clone is there to read. No filter runs, so LFS files stay pointers.
 */
export async function checkOut(repo: Repository, commit: string, dir: string): Promise<void> {
  const gitDir = path.join(dir, '.git');
  await writeGitDir(gitDir, commit.length === 40 ? 'sha1' : 'sha256', commit, false);
  await fs.writeFile(path.join(gitDir, 'shallow'), `${commit}\n`);
  const env = { ...NO_USER_CONFIG, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(path.join(repo.dir, 'objects')) };
  const pack = ['pack-objects', '--quiet', '--revs', '--window=0', '--compression=1', '.git/objects/pack/pack'];
  await Promise.all([
    git(dir, ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit], { env }),
    git(dir, pack, { env, input: `${commit}\n` }),
  ]);
}
