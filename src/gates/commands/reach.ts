import { posix } from 'node:path';
import { isDocs, isScript, isTest } from '../../freeze/file-kinds.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { packageOf, parseManifest } from '../../freeze/manifests.ts';

const SPECIFIER = /(?:from|import|require)\s{0,9}\(?\s{0,9}['"]([^'"\n]{1,200})['"]/g;
const ALIAS = /^([~#$]|@\/|src\/)/;

function stem(path: string): string {
  return path.replace(/\.[cm]?[jt]sx?$/, '').replace(/(^|\/)index$|\/$/, '');
}

async function packageNames({ repo, head }: Frozen, dirs: string[]): Promise<string[]> {
  const manifests = await repo.readAll(
    head,
    dirs.map((dir) => posix.join(dir, 'package.json')),
  );
  return [...manifests.values()].map((text) => String(parseManifest(text)?.name));
}

/**
 * Whether a test file may exercise the changed code, following imports to `depth`.
 * Where imports cannot tell, as for SQL, another language or an alias, the answer is yes: doubt must not turn green.
 */
export async function mayReachChange(frozen: Frozen, testFile: string, depth: number): Promise<boolean> {
  const code = frozen.files.map(({ path }) => path).filter((path) => !isDocs(path) && !path.startsWith('.github/'));
  if (code.length === 0) return false;
  if (!isScript(testFile) || code.includes(testFile)) return true;
  const all = await frozen.repo.list(frozen.head);
  const source = code.filter((path) => !isTest(path));
  const opaque = new Set(source.filter((path) => !isScript(path)).map((path) => packageOf(path, all)));
  const names = await packageNames(frozen, [...new Set(source.map((path) => packageOf(path, all)))]);
  const changed = new Set(code.map(stem));
  const scripts = new Map([...all.keys()].filter(isScript).map((path) => [stem(path), path]));

  const seen = new Set([testFile]);
  let frontier = [testFile];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    const texts = await frozen.repo.readAll(frozen.head, frontier);
    frontier = [];
    for (const [path, text] of texts) {
      if (depth > 1 && (opaque.has(packageOf(path, all)) || opaque.has('.'))) return true;
      for (const [, specifier = ''] of text.matchAll(SPECIFIER)) {
        if (!specifier.startsWith('.')) {
          const unknowable = depth > 1 && (ALIAS.test(specifier) || /child_process|execa/.test(specifier));
          if (unknowable || names.some((name) => `${specifier}/`.startsWith(`${name}/`))) return true;
          continue;
        }
        const target = stem(posix.join(posix.dirname(path), specifier)).replace(/^\.$/, '');
        const next = scripts.get(target);
        if (changed.has(target) || (!next && !all.has(target) && depth > 1)) return true;
        if (next && !seen.has(next)) frontier.push(next);
        seen.add(next ?? path);
      }
    }
  }
  return false;
}
