import { unzipSync } from 'fflate';
import { WrongCall } from '../errors.ts';
import { fenced } from '../report/markdown-text.ts';
import { clip, visible } from '../report/plain-text.ts';
import { type Report, reportSchema } from '../report/schema.ts';
import { renderTerminal } from '../report/terminal.ts';
import { JSON_REPORT } from './report-files.ts';

export const MAX_ARTIFACT_BYTES = 16 * 2 ** 20;
/** Not the summary's marker, so nothing ever reads this comment for state. */
export const FOREIGN_MARKER = '<!-- pair-verify:fork-report -->';
/** Its two fences can each be as long again, and all three must fit a comment. */
const SHOWN_CHARACTERS = 20_000;
const MAX_ZIP_ENTRIES = 10;

/** What GitHub says of the run, which the change cannot forge. */
export interface RunFacts {
  head: string;
  passed: boolean;
  url: string;
}

function unpack(zip: Uint8Array): unknown {
  let entries = 0;
  const files = unzipSync(zip, {
    filter({ name, originalSize }) {
      if (++entries > MAX_ZIP_ENTRIES) throw new Error('too many entries');
      return name === JSON_REPORT && originalSize <= MAX_ARTIFACT_BYTES;
    },
  });
  return JSON.parse(new TextDecoder().decode(files[JSON_REPORT]));
}

/** The pull request controls its own workflow, so it could have written every byte of the artifact. */
export function readForeignReport(zip: Uint8Array, { head }: RunFacts): Report {
  let report: Report;
  try {
    report = reportSchema.parse(unpack(zip));
  } catch {
    throw new WrongCall(`The artifact holds no valid ${JSON_REPORT} of at most 16 MB, so nothing was posted.`);
  }
  if (report.frozen.head !== head) throw new WrongCall('The report is about another commit, so nothing was posted.');
  return report;
}

/** Only GitHub's facts stand outside the code block. */
export function foreignComment(report: Report, { head, passed, url }: RunFacts): string {
  const text = clip(visible(renderTerminal(report, {})).replaceAll('<!--', '<! --'), SHOWN_CHARACTERS);
  return [
    FOREIGN_MARKER,
    `### Pair Verify · [the run](${url}) on ${head.slice(0, 7)} ${passed ? 'passed' : 'failed'}`,
    "This report comes from the pull request's own run, which its author can alter.",
    fenced(text),
  ].join('\n\n');
}
