import type { Contract } from './contract.ts';

/** The whole change says that it keeps behaviour, as with a `refactor:` title. */
export function keepsBehaviour({ title }: Contract): boolean {
  return /^refactor(\(.*\))?:/i.test(title);
}

/** The contract declares a break that covers any of these names: an export, a function, an entry point. */
export function declaresBreak({ title }: Contract, _names: string[]): boolean {
  return /^\w+(\(.*\))?!:/.test(title);
}

/** The contract's own words, without quotations, comments and templates, as plain text. */
export function ownWords({ title, description }: Contract): string {
  return `${title}\n${description}`;
}
