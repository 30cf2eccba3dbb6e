import type { Document } from '../../../freeze/contract.ts';
import { type OwnStatement, ownStatements } from '../../../freeze/own-statements.ts';
import { wordsOf } from '../words.ts';

/** A passage that retires tests. */
export interface Entry {
  text: string;
  /** What it names: quoted titles, paths and the like. */
  subjects: string[];
  /** What it says covers them now. */
  replacements: string[];
  /** Its other words, and those that introduce its list. */
  prose: string;
}

const MAX_PASSAGE = 4000;
const RETIRES =
  /\b(retir|remov|delet|drop|skip|disabl|replac|supersed|obsolet|loosen|relax|quarantin)\w*|\bport(ed)?\b|\bcovered by\b/i;
const DENIES =
  /(\b(not|never|no|without)|n't) (\w+ ){0,2}(retir|remov|delet|drop|skip|disabl)|\| (untouched|unchanged|kept|keep)\b/i;
const NAME = /`([^`]+)`|"([^"]+)"|“([^“”]+)”|(?<!\w)'([^']+)'(?!\w)|(?<![\w@./-])([\w@./-]*\w[./_-]\w[\w./-]*)/g;
const COVER_BEFORE =
  /((cover(ed|age)|replaced|superseded|tested|asserted|checked)( now)? (by|with|in)|(moved|ported|merged|folded) (in)?to|in favou?r of|replacements?( is)?:?|→|->|=>)( (the|a|new|tests?|file))* ?$/i;
const COVER_AFTER = /^ ?(now |which |already )*(covers?|replaces?|supersedes?)\b/i;
const JOINS = /^\s*(,|,? ?and|in|>|\(|:|\+)?\s*$/;
const COVER_COLUMN = /replac|cover|successor|new test/i;
const NO_REASON = /\b(retir|remov|delet|drop|skip|disabl|file|case|pass|follow|name|reason|ledger)\w*/gi;
const WHOLE_REASON = /\b(flaky|obsolete|duplicates?|redundant|unused|outdated|gone)\b/i;

export function looksLikeTestFile(name: string): boolean {
  return /^[^\s*]*([._-](test|spec)\.\w+|(^|\/)test_\w+\.py)$/.test(name);
}

function readPassage(text: string, entry: Entry, covering = false): void {
  let [end, covers] = [0, covering];
  for (const match of text.matchAll(NAME)) {
    const name = (match.slice(1).find(Boolean) ?? '').replace(/\.$/, '');
    const between = text.slice(end, match.index);
    end = match.index + match[0].length;
    const introduced = COVER_BEFORE.test(between.slice(-60).replace(/\s+/g, ' '));
    covers = covering || introduced || (covers && JOINS.test(between)) || COVER_AFTER.test(text.slice(end, end + 40));
    (covers ? entry.replacements : entry.subjects).push(name);
    entry.prose += `${between} `;
  }
  entry.prose += `${text.slice(end)} `;
}

function readRow(text: string, header: string, entry: Entry): void {
  const columns = header.split(' | ');
  for (const [index, cell] of text.split(' | ').entries()) {
    const covering = index > 0 && COVER_COLUMN.test(columns[index] ?? '');
    if (index === 0 || (!covering && /test|file/i.test(columns[index] ?? ''))) {
      const before = entry.subjects.length + entry.replacements.length;
      readPassage(cell, entry);
      if (entry.subjects.length + entry.replacements.length > before) continue;
      entry.subjects.push(cell);
      entry.prose = entry.prose.slice(0, -cell.length - 1);
    } else {
      // Later cells explain the first. They retire nothing themselves.
      const own: Entry = { text, subjects: [], replacements: entry.replacements, prose: '' };
      readPassage(cell, own, covering);
      entry.replacements.push(...own.subjects.filter(looksLikeTestFile));
      entry.prose += own.prose;
    }
  }
}

/** A paragraph may retire several tests, each in a sentence that the next ones explain. */
function passagesOf({ kind, text }: OwnStatement): string[] {
  if (kind !== 'paragraph') return [text];
  const passages: string[] = [];
  for (const sentence of text.split(/(?<=[.!?])\s+(?=[A-Z"`“])/)) {
    const opens = /\b(retir|remov|delet|drop|skip)/i.test(sentence) && sentence.search(NAME) >= 0;
    passages.push(opens ? sentence : `${passages.pop() ?? ''} ${sentence}`.trim());
  }
  return passages;
}

export function entriesOf({ name, text }: Document): Entry[] {
  const entries: Entry[] = [];
  let [lead, header] = ['', ''];
  for (const statement of ownStatements(text)) {
    const { kind, heading } = statement;
    header = kind === 'row' ? header || statement.text : '';
    if (kind === 'heading' || kind === 'paragraph')
      lead = statement.text.endsWith(':') ? statement.text.slice(-300) : '';
    const surroundings = kind === 'paragraph' ? heading : `${name} ${heading} ${lead} ${header}`;
    for (const passage of passagesOf(statement).map((whole) => whole.slice(0, MAX_PASSAGE))) {
      const plain = passage.replace(/"[^"]*"|`[^`]*`/g, '');
      if (DENIES.test(plain) || !RETIRES.test(`${plain} ${surroundings}`)) continue;
      const entry: Entry = {
        text: passage,
        subjects: [],
        replacements: [],
        prose: kind === 'paragraph' ? '' : `${lead} `,
      };
      if (kind === 'row') readRow(passage, header, entry);
      else readPassage(passage, entry);
      entries.push(entry);
    }
  }
  return entries;
}

/** It says more than that the test is gone. */
export function givesReason(prose: string): boolean {
  return WHOLE_REASON.test(prose) || wordsOf(prose.replace(NO_REASON, '')).size >= 2;
}
