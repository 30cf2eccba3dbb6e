const COMMON =
  /^(the|and|for|with|when|that|this|not|are|from|now|add|fix|feat|use|new|const|let|var|return|function|else|true|false|null|undefin|typeof|default|valu|test|chang)$/;

/** The stems of the words in prose or code, with names split at their capitals. */
export function wordsOf(text: string): Set<string> {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const stems = words.map((word) => word.toLowerCase().replace(/(?<=...)(ing|ed|es|e|s)$/, ''));
  return new Set(stems.filter((stem) => stem.length >= 3 && !COMMON.test(stem)));
}

/** Prose says "slugs" where the code says `slugify`. */
export function isSameWord(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a)));
}
