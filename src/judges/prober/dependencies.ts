import path from 'node:path/posix';
import { isLockFile } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { packageOf, parseManifest } from '../../freeze/manifests.ts';

const MAX_MANIFESTS = 200;
const NAMED_IN_LOCK = /(?:^\s*["'/]?|node_modules\/)((?:@[\w.-]+\/)?[\w.-]+)(?:@|":\s*[{[]$|['"]?:$)/;

/** What a lock file says of each package: the lines that name it, each with the two after it, which hold its version. */
function entriesOf(lock = ''): Map<string, string> {
  const entries = new Map<string, string>();
  const lines = lock.split(/\r?\n/);
  for (const [n, line] of lines.entries()) {
    const name = NAMED_IN_LOCK.exec(line.slice(0, 300))?.[1];
    if (name) entries.set(name, `${entries.get(name) ?? ''}${lines.slice(n, n + 3)}`);
  }
  return entries;
}

async function relocked({ repo, base, head, files }: Frozen): Promise<Set<string>> {
  const names = new Set<string>();
  for (const file of files.filter((one) => isLockFile(one.path) && one.status === 'modified')) {
    const [before, after] = (await Promise.all([repo.read(base, file.path), repo.read(head, file.path)])).map((lock) =>
      entriesOf(lock),
    );
    for (const [name, entry] of after ?? []) if (before?.has(name) && before.get(name) !== entry) names.add(name);
  }
  return names;
}

function runtimeDependencies(manifest: string | undefined): Record<string, unknown> {
  const { dependencies, optionalDependencies } = parseManifest(manifest) ?? {};
  return { ...Object(dependencies), ...Object(optionalDependencies) };
}

/** The files that import a runtime dependency which both sides have, in versions that may differ. */
export async function usersOfChangedDependencies(frozen: Frozen): Promise<string[]> {
  const { repo, base, head } = frozen;
  const locked = await relocked(frozen);
  const files = await repo.list(head);
  const manifests = (locked.size > 0 ? [...files.keys()] : frozen.files.map((file) => file.path))
    .filter((file) => path.basename(file) === 'package.json')
    .slice(0, MAX_MANIFESTS);
  const [before, after] = await Promise.all([repo.readAll(base, manifests), repo.readAll(head, manifests)]);
  const users = new Set<string>();
  for (const manifest of manifests) {
    const [old, now] = [runtimeDependencies(before.get(manifest)), runtimeDependencies(after.get(manifest))];
    const changed = Object.keys(now).filter((name) => name in old && (old[name] !== now[name] || locked.has(name)));
    const imports = changed.flatMap((name) => [`'${name}'`, `"${name}"`, `'${name}/`, `"${name}/`]);
    for (const match of imports.length > 0 ? await repo.search(head, imports) : []) {
      if (packageOf(match.path, files) === path.dirname(manifest)) users.add(match.path);
    }
  }
  return [...users];
}
