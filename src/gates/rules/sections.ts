import { toString as textOf } from 'mdast-util-to-string';
import { markdownBlocks } from '../../freeze/markdown-blocks.ts';

function words(text: string): string {
  return ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
}

/** The wanted sections that no heading names, or that have nothing under them but comments. */
export function missingSections(markdown: string, wanted: string[]): string[] {
  const filled = new Set<string>();
  let open: { depth: number; title: string }[] = [];
  for (const block of markdownBlocks(markdown.replace(/\r\n?/g, '\n'))) {
    const text = textOf(block);
    if (block.type === 'heading') {
      open = [...open.filter(({ depth }) => depth < block.depth), { depth: block.depth, title: words(text) }];
    } else if (text.replace(/<!--[\s\S]*?(-->|$)/g, '').trim()) {
      for (const { title } of open) filled.add(title);
    }
  }
  return wanted.filter((section) => ![...filled].some((title) => title.includes(words(section))));
}
