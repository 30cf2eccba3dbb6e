import ignore from 'ignore';

/** Tests a path against patterns that follow the rules of .gitignore. A leading `./` means the root. */
export function matcher(patterns: string[]): (path: string) => boolean {
  const rules = ignore({ allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')),
  );
  return (path) => rules.ignores(path);
}
