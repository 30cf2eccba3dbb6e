import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

/** A block of Markdown that its author stands behind. */
export interface OwnStatement {
  kind: 'heading' | 'paragraph' | 'item' | 'ticked' | 'row';
  /** Plain text. Inline code keeps its backticks, and a row's cells are joined by ` | `. */
  text: string;
  /** The nearest heading above, or empty. */
  heading: string;
}

/** Four times GitHub's limit for a description. Text past it is not read. */
const MAX_CHARACTERS = 2 ** 18;
/** Lines indented or nested this deeply are no prose, and would exhaust the parser's stack. */
const TOO_DEEP = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){40}.*/gm;
/** These constructs take quadratic time on unmatched markers. `plainText` drops their marks instead. */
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
];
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
      statements.push({ kind: own[node.type], text, heading });
      if (node.type === 'heading') heading = text;
    } else if ('children' in node) {
      const inner = node.type !== 'listItem' ? kind : node.checked ? 'ticked' : 'item';
      for (const child of node.children) visit(child, inner);
    }
  }

  const source = markdown.slice(0, MAX_CHARACTERS).replace(/\r\n?/g, '\n').replace(TOO_DEEP, '');
  const extensions = [gfm(), { disable: { null: SLOW } }];
  visit(
    fromMarkdown(source, { extensions, mdastExtensions: [gfmFromMarkdown()].flat().map(withoutTransforms) }),
    'paragraph',
  );
  return statements;
}

/** The only transform searches every text for bare links, which no caller needs. */
function withoutTransforms<Extension extends object>(extension: Extension): Extension {
  return { ...extension, transforms: [] };
}
