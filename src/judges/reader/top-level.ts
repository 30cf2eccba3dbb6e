import type { File, Identifier, Node } from '@babel/types';
import { isFunction, nameOf } from '../../syntax/names.ts';
import { walk } from '../../syntax/parse.ts';

export interface Uncalled {
  id: Identifier;
  exported: boolean;
}

/** Functions and classes that a statement declares. A decorator is a use. */
function declaredBy(node: Node | null | undefined): Identifier[] {
  if (node?.type === 'FunctionDeclaration' && node.id) return [node.id];
  if (node?.type === 'ClassDeclaration' && node.id && !node.decorators?.length) return [node.id];
  if (node?.type !== 'VariableDeclaration') return [];
  return node.declarations.flatMap(({ id, init }) => (id.type === 'Identifier' && isFunction(init) ? [id] : []));
}

/** `export { name }` or `module.exports = { name }`, which hand a name on without calling it. */
function isExportOf(name: string, ancestors: Node[]): boolean {
  const [parent, assignment] = [ancestors.at(-1), ancestors.at(-3)];
  if (parent?.type === 'ExportSpecifier') return nameOf(parent.exported) === name;
  if (parent?.type !== 'ObjectProperty' || !parent.shorthand) return false;
  return assignment?.type === 'AssignmentExpression' && nameOf(assignment.left) === 'exports';
}

/** Top-level functions and classes that their own file never mentions outside their own declaration. */
export function uncalledIn({ program }: File): Uncalled[] {
  const declared = new Map<string, Identifier>();
  const exported = new Set<string>();
  const used = new Set<string>();
  for (const statement of program.body) {
    const isExport = statement.type === 'ExportNamedDeclaration';
    const own = declaredBy(isExport ? statement.declaration : statement);
    for (const id of own) {
      declared.set(id.name, id);
      if (isExport) exported.add(id.name);
    }
    walk(statement, (node, ancestors) => {
      if (node.type !== 'Identifier' && node.type !== 'JSXIdentifier') return;
      if (node.name === own[0]?.name || declared.get(node.name) === node) return;
      (isExportOf(node.name, ancestors) ? exported : used).add(node.name);
    });
  }
  return [...declared.values()]
    .filter(({ name }) => !used.has(name))
    .map((id) => ({ id, exported: exported.has(id.name) }));
}
