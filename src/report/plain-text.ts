import { stripVTControlCharacters } from 'node:util';

/** Controls, halves of surrogate pairs, line separators, and the marks that reorder text on the screen. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Foreign text with no colour codes, and with what would move the cursor or hide text written as an escape. */
export function visible(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(INVISIBLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function oneLine(text: string): string {
  return visible(text).replace(/[\n\t]/g, ' ');
}

/** CI runners obey `::name` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it. */
export function withoutCommands(log: string): string {
  return log.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replace(/##(?=\w{0,10}\[)/g, '## ');
}

/** Any foreign text, made safe to print to a terminal or a CI log. */
export function printable(text: string): string {
  return withoutCommands(visible(text));
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function indent(text: string, margin: string): string {
  return margin + text.replaceAll('\n', `\n${margin}`);
}
