import { MASK } from '../secrets/secrets.ts';
import { isDismissible } from '../verdict/decisions.ts';
import { code, fenced, folded, prose } from './markdown-text.ts';
import { clip, visible } from './plain-text.ts';
import type { Finding, Report, Witness } from './schema.ts';
import * as say from './wording.ts';

/** A finding as Markdown beside lines of the head that the diff shows. */
export interface InlineNote {
  finding: Finding;
  startLine: number;
  line: number;
  content: string;
}

const TEXT_LENGTH = 2000;
/** A longer file is a harness, which nobody would read or paste. */
const FILE_LENGTH = 5000;
const FILES = 3;
/** What a comment has left once its hidden line and its banner are counted. */
const CONTENT_LENGTH = 55_000;

function witnessBlock({ files, command }: Witness, replay: string): string {
  const all = Object.entries(files);
  const shown = all.filter(([, text]) => text.length <= FILE_LENGTH).slice(0, FILES);
  const left = all.length - shown.length;
  return folded('The witness as a test', [
    ...shown.flatMap(([name, text]) => [code(clip(name, 200)), fenced(text.trimEnd())]),
    `It runs with ${code(clip(command, TEXT_LENGTH))}`,
    ...(left > 0 ? [`It needs ${say.counted(left, 'more file')}, which the JSON report holds.`] : []),
    'To replay it from the JSON report:',
    fenced(replay),
  ]);
}

/** A click commits a suggestion, so it must be the very text with which the witness held. */
function isExact(text: string): boolean {
  return text.length <= FILE_LENGTH && !text.includes(MASK) && visible(text) === text.replaceAll('\r\n', '\n');
}

function fixBlocks({ fix }: Finding, asSuggestion: boolean): string[] {
  if (!fix) return [];
  const lead = `The witness holds with this in place of lines ${fix.startLine} to ${fix.endLine}:`;
  const text = clip(fix.text, FILE_LENGTH).replace(/\r?\n$/, '');
  return [lead, fenced(text, asSuggestion ? 'suggestion' : 'text')];
}

function contentOf(finding: Finding, report: Report, asSuggestion: boolean): string {
  const { id, rule, message, witness, binding } = finding;
  const comparison = say.comparison(witness, TEXT_LENGTH);
  const { sentence, paste } = say.splitRemedy(finding.remedy);
  const labels = [code(clip(rule, 200)), say.sourcesOf(finding), `id ${code(clip(id, 200))}`];
  const dismissing = binding && isDismissible(finding) ? [say.howToDismiss(clip(id, 200), code)] : [];
  const blocks = [
    prose(clip(message, TEXT_LENGTH)),
    ...(comparison ? [fenced(comparison)] : []),
    ...(sentence ? [`**What to do:** ${prose(clip(sentence, TEXT_LENGTH))}`] : []),
    ...(paste ? [fenced(clip(paste, TEXT_LENGTH))] : []),
    ...fixBlocks(finding, asSuggestion),
    ...(witness ? [witnessBlock(witness, say.replayCall('report.json', finding, report.frozen.head))] : []),
  ];
  const footer = `<sub>${[labels.join(' · '), ...dismissing].join('<br>')}</sub>`;
  // Escapes can make a text six times as long.
  while ([...blocks, footer].join('\n\n').length > CONTENT_LENGTH) blocks.pop();
  return [...blocks, footer].join('\n\n');
}

/** The first `limit` findings that can stand in the diff. GitHub refuses a comment outside it, or across two hunks. */
export function renderInline(report: Report, limit: number): InlineNote[] {
  const hunks = new Map(report.files.map(({ path, diffLines }) => [path, diffLines ?? []]));
  const isShown = (path: string, start: number, end: number): boolean =>
    start <= end && (hunks.get(path) ?? []).some(({ from, to }) => from <= start && end <= to);
  const placed = report.findings.flatMap((finding) => {
    const { path, line, fix, unverified, dismissed } = finding;
    if (unverified || dismissed) return [];
    if (fix && isExact(fix.text) && isShown(path, fix.startLine, fix.endLine)) {
      return [{ finding, startLine: fix.startLine, line: fix.endLine, asSuggestion: true }];
    }
    return line && isShown(path, line, line) ? [{ finding, startLine: line, line, asSuggestion: false }] : [];
  });
  return placed
    .slice(0, limit)
    .map(({ asSuggestion, ...note }) => ({ ...note, content: contentOf(note.finding, report, asSuggestion) }));
}
