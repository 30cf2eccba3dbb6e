import path from 'node:path';
import { askGit, tryGit } from '../freeze/git.ts';
import { printable } from '../report/plain-text.ts';
import { counted } from '../report/wording.ts';

const NAMED = 3;

/** Says what differs between the work tree and `head`, if that commit is checked out. `ours` are files of this call. */
export async function uncommittedNotice(repo: string, head: string, ours: string[]): Promise<string | undefined> {
  const [root, checkedOut] = (await askGit(repo, ['rev-parse', '--show-toplevel', 'HEAD']))?.split('\n') ?? [];
  if (!root || checkedOut !== head) return undefined;
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
  const entries = (await tryGit(root, ['status', ...flags])).stdout.toString().split('\0').filter(Boolean);
  const ignored = new Set(ours.map((file) => path.resolve(file)));
  const files = entries.map((entry) => entry.slice('XY '.length)).filter((file) => !ignored.has(path.join(root, file)));
  if (files.length === 0) return undefined;
  const names = [...files.slice(0, NAMED), ...(files.length > NAMED ? ['…'] : [])].join(', ');
  return printable(`Uncommitted changes to ${counted(files.length, 'file')} were not verified: ${names}`);
}
