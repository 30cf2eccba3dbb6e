import { parseTestFile } from './outline.ts';

/** The same file without its import of `name`, so that its other tests can load. Lines keep their numbers. */
export function withoutImport(path: string, text: string, name: string): string {
  const imports = parseTestFile(path, text)?.program.body.flatMap((node) =>
    node.type === 'ImportDeclaration' ? node.specifiers : [],
  );
  const found = imports?.find(
    (given) => given.type === 'ImportSpecifier' && given.imported.type === 'Identifier' && given.imported.name === name,
  );
  return found ? text.slice(0, found.start ?? 0) + text.slice(found.end ?? 0).replace(/^[ \t]*,/, '') : text;
}
