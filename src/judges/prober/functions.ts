import type { Node } from '@babel/types';

export function isFunction({ type }: Node): boolean {
  return /Function(Declaration|Expression)$|^(Object|Class|ClassPrivate)Method$/.test(type);
}

/** The name of the nearest function among `ancestors` that has one. */
export function nameOf(ancestors: Node[]): string {
  for (let n = ancestors.length - 1; n >= 0; n--) {
    if (!isFunction(ancestors[n] as Node)) continue;
    const holders = [ancestors[n], ancestors[n - 1]] as (
      | { id?: Node; key?: Node; left?: { property?: Node } }
      | undefined
    )[];
    const ids = holders.map((holder) => holder?.id ?? holder?.key ?? holder?.left?.property);
    const name = ids.find((id) => id?.type === 'Identifier')?.name;
    if (name) return name;
  }
  return '';
}
