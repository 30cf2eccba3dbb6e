import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { visit } from 'unist-util-visit';

export function nodesOf(markdown: string) {
  const nodes: { type: string; value?: string }[] = [];
  visit(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }), (node) => {
    nodes.push(node);
  });
  return nodes;
}

/** Everything but text, code and the paragraphs that hold them. */
export function structureOf(markdown: string) {
  return nodesOf(markdown)
    .filter(({ type }) => !['text', 'inlineCode', 'code', 'paragraph'].includes(type))
    .map(({ type, value }) => value ?? type);
}
