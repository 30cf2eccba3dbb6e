import type { Context } from '../../context.ts';
import { addedLines } from '../../freeze/diff.ts';
import { checked, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import { coverageOf } from './coverage.ts';
import type { Mark } from './instrument.ts';

const MAX_FILES = 10;
const MAX_RANGES = 8;
/** Statements this close are one range, with the braces and comments between them. */
const MAX_GAP = 3;

/** The changed statements of JavaScript and TypeScript that no test was seen to run. */
export async function untestedMarks(context: Context): Promise<Mark[]> {
  const { marks, reached } = await coverageOf(context);
  return marks.filter((_, id) => !reached.has(id));
}

interface FileLines {
  /** The first and last line of each run of changed statements that no test reaches. */
  ranges: [number, number][];
  last?: Mark;
}

function rangesByFile(marks: Mark[], reached: Set<number>, isChanged: (mark: Mark) => boolean): Map<string, FileLines> {
  const files = new Map<string, FileLines>();
  for (const [id, mark] of marks.entries()) {
    const file = files.get(mark.file) ?? { ranges: [] };
    const range = file.ranges.at(-1);
    const isMissed = !reached.has(id) && isChanged(mark);
    if (isMissed && range && file.last && mark.line - file.last.line <= MAX_GAP)
      range[1] = Math.max(range[1], mark.line);
    else if (isMissed && range?.[1] !== mark.line) file.ranges.push([mark.line, mark.line]);
    file.last = isMissed ? mark : undefined;
    if (file.ranges.length > 0) files.set(mark.file, file);
  }
  return files;
}

function adviceOn(path: string, ranges: [number, number][]): Observation {
  const listed = ranges.slice(0, MAX_RANGES).map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  const lines = `${/^\d+$/.test(listed.join()) ? 'line' : 'lines'} ${listed.join(', ')}`;
  return {
    rule: 'changed-lines-untested',
    key: '',
    effect: 'advice',
    severity: 'low',
    path,
    line: ranges[0]?.[0],
    message: `No test runs the changed code on ${lines}${ranges.length > MAX_RANGES ? ' and more' : ''} of ${path}.`,
    remedy: 'Add a test that runs it.',
  };
}

function some(files: string[]): string {
  return (
    files.slice(0, MAX_FILES).join(', ') + (files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '')
  );
}

/** Advice on the changed lines that no test reaches, where that could be seen. */
export async function untestedLines(context: Context): Promise<Evidence> {
  const { frozen, workspace } = context;
  const { marks, reached, doubtAbout } = await coverageOf(context);
  if (marks.length === 0) return skipped('coverage', 'no statement of a JavaScript or TypeScript function was changed');
  if (!(await workspace.commandsAt(frozen.head)).test) return skipped('coverage', 'there is no test command');
  const added = new Map(frozen.files.map((file) => [file.path, addedLines(file)]));
  // A mark may also stand for a deletion or a constant, on a line that the change did not write.
  const missed = [...rangesByFile(marks, reached, ({ file, line }) => Boolean(added.get(file)?.has(line)))];
  const sure = missed.filter(([file]) => !doubtAbout(file));
  const doubts = [...new Set(missed.flatMap(([file]) => doubtAbout(file) ?? []))];
  const notes = doubts.map((why) => {
    const files = missed.map(([file]) => file).filter((file) => doubtAbout(file) === why);
    return `It is not known whether tests run the changed lines of ${some(files)}: ${why}.`;
  });
  const unlisted = sure.slice(MAX_FILES).map(([file]) => file);
  if (unlisted.length > 0) notes.push(`No test runs some changed lines of ${some(unlisted)} either.`);
  if (reached.size === 0 && sure.length === 0 && doubts[0]) return { ...skipped('coverage', doubts[0]), notes };
  const advice = sure.slice(0, MAX_FILES).map(([file, { ranges }]) => adviceOn(file, ranges));
  return { ...checked('coverage', advice, `tests ran ${reached.size} of ${marks.length} changed statements`), notes };
}
