import type { Nodes } from 'mdast';
import { markdownBlocks } from './markdown-blocks.ts';

/** A block of Markdown that its author stands behind. */
export interface OwnStatement {
  kind: 'heading' | 'paragraph' | 'item' | 'ticked' | 'row';
  /** Plain text. Inline code keeps its backticks, and a row's cells are joined by ` | `. */
  text: string;
  /** The nearest heading above, or empty. */
  heading: string;
  /** For a heading: its level, from 1. */
  depth?: number;
}

const OPENS_QUOTE = /<(blockquote|pre)\b/gi;
const CLOSES_QUOTE = /<\/(blockquote|pre)>/gi;

function plainText(node: Nodes): string {
  if (node.type === 'inlineCode') return `\`${node.value}\``;
  if (node.type === 'break') return '\n';
  if ('children' in node) return node.children.map(plainText).join(node.type === 'tableRow' ? ' | ' : '');
  if (node.type !== 'text') return '';
  return node.value
    .replace(/\[([^[\]]*)\]\(([^()[\]]*)\)/g, '$1')
    .replace(/\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)_{1,2}(?=[a-z])|(?<=[a-z.:])_{1,2}(?!\w)/gi, '');
}

function visibleText(node: Nodes): string {
  return plainText(node)
    .replace(/<!--[\s\S]*?(-->|$)/g, '')
    .replace(/~~[^~]*~~|<\/?(a|b|i|em|strong|br|sub|sup|img|code)\b[^<>]*>/gi, '')
    .trim();
}

/** What the author says, in order: no quotations, code blocks, HTML blocks, struck-out text or unticked boxes. */
export function ownStatements(markdown: string): OwnStatement[] {
  const statements: OwnStatement[] = [];
  let heading = '';
  let quoteDepth = 0;

  function visit(node: Nodes, kind: OwnStatement['kind']): void {
    if (node.type === 'blockquote' || (node.type === 'listItem' && node.checked === false)) return;
    if (node.type === 'html') {
      const count = (tags: RegExp): number => node.value.match(tags)?.length ?? 0;
      if (!node.value.startsWith('<!--'))
        quoteDepth = Math.max(0, quoteDepth + count(OPENS_QUOTE) - count(CLOSES_QUOTE));
    } else if (node.type === 'heading' || node.type === 'paragraph' || node.type === 'tableRow') {
      const text = quoteDepth > 0 ? '' : visibleText(node);
      if (!text) return;
      const own = { heading: 'heading', tableRow: 'row', paragraph: kind } as const;
      statements.push({ kind: own[node.type], text, heading, depth: node.type === 'heading' ? node.depth : undefined });
      if (node.type === 'heading') heading = text;
    } else if ('children' in node) {
      const inner = node.type !== 'listItem' ? kind : node.checked ? 'ticked' : 'item';
      for (const child of node.children) visit(child, inner);
    }
  }

  for (const block of markdownBlocks(markdown)) visit(block, 'paragraph');
  return statements;
}
