import { type OwnStatement, ownStatements } from '../../freeze/own-statements.ts';
import { sentencesOf } from '../../freeze/sentences.ts';
import { admitsFailure, hasReservation, hasScope, isPast, isUnreal, QUALIFIED } from './hedges.ts';
import { opensWithCommand, type Shape, shapeOf } from './shape.ts';

/** A sentence in which the author may report on this change. */
export interface Passage extends Shape {
  text: string;
  statement: OwnStatement;
  /** What stands around the sentence narrows it. */
  doubt?: string;
}

const MAX_SENTENCE = 1500;
/** A longer heading is a title, in which "plan" or "example" is only a word. */
const MAX_LABEL = 25;
/** Headings and lead-ins under which nothing is a report, unless its box is ticked. */
const NO_REPORT =
  /\b(plans?|planned|how to|steps|reproduc\w+|instructions?|criteria|requirements?|definition of done|goals?|follow-?ups?|future|later|next|examples?|usage|template|wrote|writes|quot\w+|checklist)\b|^\W*((on )?(the )?(base|baseline|main|master)( branch)?|(the )?(problem|bug|background))\W*$/;
const OTHER_COLUMN = /\b(before|base(line)?|main|master|expected|old|was|previous\w*)\b/i;
const OTHERS_NOTES = /^\W*release notes\W*$/i;
const TAKES_BACK = /^\W*(except|but|apart|aside|other than|however|(al)?though|well|(the )?(one |only )*exception)\b/;
const OLD_FAILURES = /\b(pre-?existing|unrelated|known|flak\w+|remaining|already|only)\b/;

export function keyOf({ kind, text }: OwnStatement): string {
  return `${kind} ${text.replace(/\s+/g, ' ')}`;
}

function formOf(text: string): string {
  return shapeOf(text.slice(0, MAX_SENTENCE).replace(/\s+/g, ' ')).form;
}

/** A paragraph may be a list or a table in plain text, with one command a line. */
function entriesOf(text: string): string[] {
  const entries: string[] = [];
  let listing = false;
  for (const line of text.split('\n').map((one) => one.trim())) {
    const opens: boolean = /^[•✅✔✓❌]/u.test(line) || opensWithCommand(line.slice(0, MAX_SENTENCE));
    const runsOn = /(,|&&|\b(and|or|that|the|of|in|with|because|since|ran|running))$/.test(
      entries.at(-1)?.slice(-10) ?? '',
    );
    if (entries.length === 0 || (!runsOn && (opens || (listing && /^[A-Z]/.test(line))))) {
      entries.push(line);
      listing = opens;
    } else entries[entries.length - 1] += `\n${line}`;
  }
  return entries;
}

/** A row without its cells about the base or about what was expected. */
function presentCells(row: string, header: string): string {
  const titles = header.split(' | ');
  const cells = row.split(' | ').flatMap((cell, column) => {
    const title = titles[column] ?? '';
    if (OTHER_COLUMN.test(title)) return [];
    return /^exit\b/i.test(title) && /^\d+$/.test(cell) ? `exit ${cell}` : cell;
  });
  return cells.join(' | ');
}

function introduces({ kind, text }: OwnStatement): boolean {
  return kind !== 'row' && (text.endsWith(':') || /^\w+( \w+){0,2}$/.test(text));
}

/** How a heading or a lead-in bears on what follows it. */
function bearingOf(lead: string, { kind }: OwnStatement): 'none' | 'narrows' | 'voids' {
  const form = formOf(
    lead
      .slice(-300)
      .split(/(?<=[.!])\s/)
      .at(-1) ?? '',
  );
  const reports = kind === 'ticked' || (kind === 'row' && /\btest plan\b/.test(form));
  const asks = /^\W*how (has|was|did|is)\b/.test(form);
  if (isPast(form) || (!reports && !asks && (isUnreal(form) || NO_REPORT.test(form)))) return 'voids';
  return !reports && (hasScope(form) || hasReservation(form) || form.includes('¶')) ? 'narrows' : 'none';
}

function passagesIn(statement: OwnStatement, text: string, leads: string[]): Passage[] {
  const outer = leads.map((lead) => bearingOf(lead, statement));
  if (outer.includes('voids')) return [];
  let inner: ReturnType<typeof bearingOf> = 'none';
  return entriesOf(text).flatMap((entry, index): Passage[] => {
    const bearing = inner;
    if (!opensWithCommand(entry.slice(0, MAX_SENTENCE)) && (index === 0 || entry.endsWith(':')) && !/[.!]$/.test(entry))
      inner = bearingOf(entry, statement);
    if (bearing === 'voids' && !entry.endsWith(':')) return [];
    const doubt = [...outer, bearing].includes('narrows') ? QUALIFIED : undefined;
    return sentencesOf({ ...statement, text: entry })
      .filter((sentence) => sentence.text.length <= MAX_SENTENCE)
      .map((sentence) => ({ ...shapeOf(sentence.text), text: sentence.text, statement, doubt }));
  });
}

function doubtedBy(next: Passage | undefined, passage: Passage): Passage {
  const form = next?.form ?? '';
  const takesBack = TAKES_BACK.test(form) || (!form.includes('⌘') && admitsFailure(form) && OLD_FAILURES.test(form));
  return takesBack ? { ...passage, doubt: QUALIFIED } : passage;
}

/** The nearest heading bears on a statement. A document's title and outer headings do only if they rule out a report. */
function bearingHeadings(outline: OwnStatement[]): string[] {
  const isNearest = (heading: OwnStatement): boolean => heading === outline.at(-1) && heading.depth !== 1;
  const rulesOut = (form: string): boolean => form.length < MAX_LABEL && (NO_REPORT.test(form) || isPast(form));
  return outline.filter((heading) => isNearest(heading) || rulesOut(formOf(heading.text))).map(({ text }) => text);
}

/** The sentences of a document that may report on the change, in order. */
export function passagesOf(markdown: string): Passage[] {
  const statements = ownStatements(markdown);
  // Update bots append the notes of other projects' releases.
  const end = statements.findIndex(({ kind, text }) => kind === 'heading' && OTHERS_NOTES.test(text));
  let [lead, header] = ['', ''];
  let outline: OwnStatement[] = [];
  let headings: string[] = [];
  const passages = statements.slice(0, end < 0 ? undefined : end).flatMap((statement) => {
    const { kind, text, depth } = statement;
    header = kind === 'row' ? header || text : '';
    if (depth) {
      outline = [...outline.filter((outer) => (outer.depth ?? 0) < depth), statement];
      [headings, lead] = [bearingHeadings(outline), ''];
      return [];
    }
    const own = passagesIn(statement, kind === 'row' ? presentCells(text, header) : text, [...headings, lead]);
    if (introduces(statement)) lead = text;
    else if (kind === 'paragraph') lead = '';
    return own;
  });
  return passages.map((passage, index) => doubtedBy(passages[index + 1], passage));
}
