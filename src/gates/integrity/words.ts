const FILLER = new Set(
  'the and for with when that this these those its are was were has have not should test tests spec from into all any but can does now also per via will then than work works'.split(
    ' ',
  ),
);

/** The words that carry meaning, cut to a rough stem, so that `parsesDates` meets "parse a date". */
export function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  const words = (spaced.match(/[\p{L}\d]{3,}/gu) ?? []).filter((word) => !FILLER.has(word));
  return new Set(words.map((word) => word.replace(/(?<=.{3})(ing|ed|es|e|s)$/, '')));
}

export function countShared<Item>(a: Set<Item>, b: Set<Item>): number {
  return [...a].filter((item) => b.has(item)).length;
}

/** From 0, with nothing in common, to 1. */
export function likeness<Item>(a: Set<Item>, b: Set<Item>): number {
  return (2 * countShared(a, b)) / (a.size + b.size || 1);
}

/** A test's own title, without its suites. */
export function titleOf(name: string): string {
  return name.split(' > ').at(-1) ?? name;
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
