import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** New content, null to delete, `{ link }` for a symlink, or `[from, to]` to edit in place. */
export type Files = Record<string, string | Buffer | null | { link: string } | [string, string]>;

/** A fresh folder, removed when the test run ends. */
export function tempDir() {
  return fs.mkdtempSync(`${process.env.PAIR_VERIFY_TEST_ROOT}/t-`);
}

export function git(dir: string, ...args: string[]) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((s) => ['-c', s]);
  return execFileSync('git', [...settings, '-C', dir, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function writeFiles(dir: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (Array.isArray(content)) {
      const text = fs.readFileSync(file, 'utf8');
      if (!text.includes(content[0])) throw new Error(`${name} does not contain ${content[0]}`);
      fs.writeFileSync(
        file,
        text.replace(content[0], () => content[1]),
      );
      continue;
    }
    fs.rmSync(file, { force: true });
    if (typeof content === 'string' || Buffer.isBuffer(content)) fs.writeFileSync(file, content);
    else if (content) fs.symlinkSync(content.link, file);
  }
}

export function commit(dir: string, files: Files, message = 'Change') {
  writeFiles(dir, files);
  git(dir, 'add', '--all', '--force');
  git(dir, 'commit', '--quiet', '--allow-empty', '-m', message);
  return git(dir, 'rev-parse', 'HEAD');
}

/** A repository with `base` on the branch `main`, and `head` on top of it on the checked-out branch `change`. */
export function pullRequest(base: Files, head: Files, title = 'Change') {
  const dir = tempDir();
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commit(dir, base, 'Start');
  git(dir, 'checkout', '--quiet', '-b', 'change');
  commit(dir, head, title);
  return dir;
}

export function manifest(fields: object) {
  return `${JSON.stringify({ name: 'subject', version: '1.0.0', ...fields }, null, 2)}\n`;
}
