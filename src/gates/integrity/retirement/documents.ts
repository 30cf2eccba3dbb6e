import { posix } from 'node:path';
import type { Document } from '../../../freeze/contract.ts';
import type { Frozen } from '../../../freeze/freeze.ts';

const MAX_LEDGERS = 50;
const LEDGER = /\.(md|markdown|txt|rst|csv|tsv)$/i;

/** The files of the head that a document links or names. */
function namedIn({ name, text }: Document, files: Map<string, unknown>): string[] {
  return text
    .split(/[\s`'"()<>[\]|,;*#]+/)
    .map((word) =>
      word
        .slice(0, 500)
        .replace(/[.:]$/, '')
        .replace(/^https?:.*\/blob\/[^/]+\/|^\//, ''),
    )
    .filter((word) => LEDGER.test(word))
    .flatMap((word) => [posix.normalize(word), posix.join(posix.dirname(name), word)])
    .filter((path) => files.has(path));
}

/** Where a change may retire tests: its title and description, its report, and the ledgers that those name. */
export async function retiringDocuments({ repo, head, contract }: Frozen): Promise<Document[]> {
  const description = { name: '', text: `${contract.title}\n\n${contract.description}` };
  const own = [description, ...(contract.report ? [contract.report] : [])];
  const files = await repo.list(head);
  const paths = [...new Set(own.flatMap((document) => namedIn(document, files)))];
  const ledgers = await repo.readAll(head, paths.slice(0, MAX_LEDGERS));
  // Outside Markdown, each line is an entry.
  const asMarkdown = (name: string, text: string): string =>
    /\.(md|markdown)$/i.test(name) ? text : text.replace(/^[ \t]*(?=\S)/gm, '- ');
  return [...own, ...[...ledgers].map(([name, text]) => ({ name, text: asMarkdown(name, text) }))];
}
