import fs from 'node:fs';
import path from 'node:path';
import type { Overlay } from '../prepare.ts';

/** The change may have put a file or a symlink where the base has a folder. */
function makeRealFolder(folder: string): void {
  if (folder === '.') return;
  makeRealFolder(path.dirname(folder));
  if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  fs.rmSync(folder, { force: true });
  fs.mkdirSync(folder);
}

function empty(folder: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const name = path.join(folder, entry.name);
    if (!entry.isDirectory()) fs.unlinkSync(name);
    else if (entry.name !== 'node_modules') empty(name);
  }
}

const file = process.argv[2] as string;
const { folders, remove, copy }: Overlay = JSON.parse(fs.readFileSync(file, 'utf8'));
fs.rmSync(file);
for (const folder of folders) {
  makeRealFolder(folder);
  empty(folder);
}
for (const name of remove) {
  makeRealFolder(path.dirname(name));
  fs.rmSync(name, { recursive: true, force: true });
}
for (const name of copy) {
  makeRealFolder(path.dirname(name));
  fs.rmSync(name, { recursive: true, force: true });
  const source = path.join(`${process.env.PAIR_VERIFY_BASE}`, name);
  if (fs.lstatSync(source).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source), name);
  else fs.copyFileSync(source, name);
}
