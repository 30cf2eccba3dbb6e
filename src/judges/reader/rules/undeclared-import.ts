import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Node } from '@babel/types';
import type { Frozen } from '../../../freeze/freeze.ts';
import { walk } from '../../../syntax/parse.ts';
import { foldersAbove, type Manifest, manifestsAbove, readManifests } from '../manifests.ts';
import { placeOf, type Rule, type Site } from '../rule.ts';

/** Its key is the package's name. */
interface Import extends Site {
  typeOnly: boolean;
}

const PACKAGE = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*(?=\/|$)/i;
const GIVEN_BY_HOST = /^(vscode|bun|k6|meteor|atom|pnpapi|@(theme|theme-original|site|generated|docusaurus|jest)\/.*)$/;
const DECLARING = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies', 'browser', 'alias'];
const PATH_CONFIG = /(^|\/)([jt]sconfig[^/]*\.json|deno\.jsonc?|import[_-]?map\.json)$/;
const TOOL_CONFIG =
  /(^|\/)([^/]*\.(config|conf)\.[^/]+|(webpack|vite|vitest|rollup)\.[^/]+|\.babelrc[^/]*|package\.json)$/;
const RESOLVES_FROM_FOLDER = /baseUrl|modulePaths|moduleDirectories|NODE_PATH|modules:|"\*"\s*:/;

function sourceOf(node: Node, ancestors: Node[]): Node | null | undefined {
  if ('source' in node) return node.source;
  if (node.type === 'TSExternalModuleReference') return node.expression;
  if (node.type !== 'CallExpression') return undefined;
  const loads = node.callee.type === 'Import' || (node.callee.type === 'Identifier' && node.callee.name === 'require');
  // A load inside `try` is how an optional package is asked for.
  return loads && !ancestors.some(({ type }) => type === 'TryStatement') ? node.arguments[0] : undefined;
}

function isDeclared({ key, path, typeOnly }: Import, manifests: Map<string, Manifest>): boolean {
  const above = manifestsAbove(path, manifests);
  const declared = new Set(
    above.flatMap((manifest) => DECLARING.flatMap((field) => Object.keys(manifest[field] ?? {}))),
  );
  const types = `@types/${key.replace('@', '').replace('/', '__')}`;
  return above.length === 0 || declared.has(key) || (typeOnly && declared.has(types));
}

/** Configuration is code in many dialects, so a key with the package's name or scope counts as an alias. */
function aliasesIn(config: string): string[] {
  const keys = config.matchAll(
    /['"]\^?([@\w][\w@./-]*)[^'"\s]{0,20}['"]\s*:|find:\s*['"]([^'"\s]+)|(?<![\w'"-])(\w+):/g,
  );
  return [...keys].map(([, quoted, found, bare]) => (quoted ?? found ?? bare ?? '').replace(/\/$/, ''));
}

async function withoutAliases(imports: Import[], { repo, head }: Frozen): Promise<Import[]> {
  const paths = [...(await repo.list(head)).keys()];
  const folders = new Set(imports.flatMap(({ path }) => foldersAbove(path)));
  const nearby = (path: string): boolean => TOOL_CONFIG.test(path) && folders.has(posix.dirname(path));
  const texts = await repo.readAll(
    head,
    paths.filter((path) => PATH_CONFIG.test(path) || nearby(path)),
  );
  const configs = [...texts.values()].filter((text) => /alias|paths|imports|NameMapper|externals/i.test(text));
  const aliases = new Set(configs.flatMap(aliasesIn));
  const rooted = [...texts.values()].some((text) => RESOLVES_FROM_FOLDER.test(text));
  const local = new Set(rooted ? paths.flatMap((path) => [path.replace(/\.\w+$/, ''), ...foldersAbove(path)]) : []);
  return imports.filter(({ key, path }) => {
    const roots = foldersAbove(path).flatMap((folder) => [folder, `${folder}/src`]);
    const aliased = aliases.has(key) || aliases.has(key.split('/')[0] ?? key);
    return !aliased && !roots.some((root) => local.has(posix.join(root, key)));
  });
}

export const undeclaredImport: Rule<Import> = {
  id: 'undeclared-import',
  remedy: 'Add the package to the nearest package.json, or correct its name.',
  readsTests: true,
  find(script) {
    const imports: Import[] = [];
    walk(script.ast, (node, ancestors) => {
      const source = sourceOf(node, ancestors);
      if (source?.type !== 'StringLiteral' || isBuiltin(source.value)) return;
      const name = PACKAGE.exec(source.value)?.[0];
      if (!name || GIVEN_BY_HOST.test(name)) return;
      imports.push({
        ...placeOf(script, source),
        key: name,
        message: `${script.path} imports ${name}, which no package.json above it declares.`,
        // TypeScript drops an import that is used only for types, with or without the keyword.
        typeOnly: /\.[cm]?tsx?$/.test(script.path) && node.type !== 'CallExpression',
      });
    });
    return imports;
  },
  async confirm(imports, frozen) {
    const manifests = await readManifests(frozen);
    const own = new Set([...manifests.values()].map(({ name }) => name));
    const missing = imports.filter((site) => !own.has(site.key) && !isDeclared(site, manifests));
    if (missing.length === 0) return [];
    const [unaliased, declarations] = await Promise.all([
      withoutAliases(missing, frozen),
      frozen.repo.search(frozen.head, ['declare module ']),
    ]);
    const ambient = new Set(declarations.map(({ text }) => PACKAGE.exec(text.split(/['"]/)[1] ?? '')?.[0]));
    return unaliased.filter(({ key }) => !ambient.has(key));
  },
};
