import ignore from 'ignore';

/** GitHub reads only the first of these that exists, so a new file must never hide an old one. */
export const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const;

/** As on GitHub, the last line that matches decides, and it may name nobody. */
function hasOwner(codeOwners: string, file: string): boolean {
  const rules = codeOwners.split('\n').map((line) =>
    line
      .replace(/(^|\s)#.*/s, '')
      .trim()
      .split(/\s+/),
  );
  // Unlike in .gitignore, a pattern that ends in `/*` does not reach into folders.
  const reaches = (pattern: string): boolean =>
    !pattern.endsWith('/*') || file.split('/').length === pattern.replace(/^\//, '').split('/').length;
  const matches = (pattern: string): boolean => ignore({ ignorecase: false }).add(pattern).ignores(file);
  const last = rules.findLast(([pattern]) => pattern && reaches(pattern) && matches(pattern));
  return (last?.length ?? 0) > 1;
}

/** A new line for a file that has owners would replace them. */
export function unowned(codeOwners: string, files: string[]): string[] {
  return files.filter((file) => !hasOwner(codeOwners, file));
}

/** The text to append, with the line ends that the file has. */
export function entriesFor(codeOwners: string, files: string[], owners: string[]): string {
  const end = codeOwners.includes('\r\n') ? '\r\n' : '\n';
  const gap = codeOwners === '' ? '' : end.repeat(codeOwners.endsWith('\n') ? 1 : 2);
  const entries = files.map((file) => `/${file} ${owners.join(' ')}`);
  return gap + ['# A change to these could weaken Pair Verify.', ...entries, ''].join(end);
}
