import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

/** Four times GitHub's limit for a description. Text past it is not read. */
const MAX_CHARACTERS = 2 ** 18;
/** Lines indented or nested this deeply are no prose, and would exhaust the parser's stack. */
const TOO_DEEP = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){40}.*/gm;
/** These constructs take quadratic time on unmatched markers, so their marks stay in the text. */
const SLOW = [
  'attention',
  'strikethrough',
  'labelStartLink',
  'labelStartImage',
  'labelEnd',
  'htmlText',
  'emailAutolink',
  'wwwAutolink',
  'protocolAutolink',
  'gfmFootnoteCall',
  'gfmPotentialFootnoteCall',
];
/** The parser is also quadratic in the number of headings and nested lists, so it is given this many lines at a time. */
const WINDOW = 256;

function parse(lines: string[]): RootContent[] {
  // The only transform searches every text for bare links.
  const mdastExtensions = gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] }));
  return fromMarkdown(lines.join('\n'), { extensions: [gfm(), { disable: { null: SLOW } }], mdastExtensions }).children;
}

function linesBefore(node: Nodes | undefined): number {
  return (node?.position?.start.line ?? 1) - 1;
}

/** The blocks that open these lines, and how many lines they take. The last block may be cut, so it is left over. */
function leadingBlocks(lines: string[], start: number, size: number): { blocks: Nodes[]; taken: number } {
  const parsed = parse(lines.slice(start, start + size));
  const blocks = parsed.flatMap((block): Nodes[] => (block.type === 'list' ? block.children : [block]));
  if (start + size >= lines.length) return { blocks, taken: size };
  const last = blocks.at(-1);
  if (linesBefore(last) > 0) return { blocks: blocks.slice(0, -1), taken: linesBefore(last) };
  // The rest of a code block or a comment would read as prose if it were cut, and is cheap to parse.
  const grows = last?.type === 'code' || last?.type === 'html' || size < 4 * WINDOW;
  return grows ? leadingBlocks(lines, start, 2 * size) : { blocks, taken: size };
}

/** The top-level blocks and list items of foreign Markdown, in linear time. Emphasis and links stay as text. */
export function markdownBlocks(markdown: string): Nodes[] {
  const lines = markdown
    .slice(0, MAX_CHARACTERS)
    .replace(TOO_DEEP, '')
    .split(/\r\n?|\n/);
  const all: Nodes[] = [];
  for (let start = 0; start < lines.length; ) {
    const { blocks, taken } = leadingBlocks(lines, start, WINDOW);
    all.push(...blocks);
    start += taken;
  }
  return all;
}
