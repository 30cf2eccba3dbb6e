import { excerpt } from '../sandbox/capped-output.ts';
import { isDismissible } from '../verdict/decisions.ts';
import { code, fenced, folded, prose } from './markdown-text.ts';
import { clip } from './plain-text.ts';
import type { Check, Claim, Clause, Finding, Report, Verdict } from './schema.ts';
import * as say from './wording.ts';

/** How much to show. */
interface Detail {
  /** Characters of a message, an input or a result. */
  text: number;
  /** Characters of a command's output or a witness's file. */
  attachment: number;
  /** Entries of each folded list. */
  entries: number;
  /** Findings that decide the verdict. */
  deciding: number;
}

const VERDICT_SIGNS: Record<Verdict, string> = { PASS: '✅', PASS_WITH_ISSUES: '✅', NEEDS_WORK: '❌', BLOCKED: '⚠️' };
const CHECK_SIGNS: Record<Check['status'], string> = { passed: '✅', failed: '❌', errored: '⚠️', skipped: '➖' };
const CLAIM_SIGNS: Record<Claim['status'], string> = { verified: '✅', contradicted: '❌', unchecked: '➖' };
/** Findings or disclosures that stand unfolded. */
const IN_VIEW = 5;

/** The least that leaves every finding that fails the check intact. */
const ESSENTIALS = { text: 4000, attachment: 0, entries: 0 };
const SHORTENED = '\n<sub>Shortened to fit. The JSON report is complete.</sub>\n';

export interface MarkdownOptions {
  /** It is shown on a pull request, where `/verify` commands work. */
  commands?: boolean;
}

/** From everything down to the verdict alone. What decides the verdict gives way last. */
function* details(deciding: number): Generator<Detail> {
  yield { text: Infinity, attachment: Infinity, entries: Infinity, deciding };
  yield { text: Infinity, attachment: 3000, entries: 100, deciding };
  yield { text: 4000, attachment: 500, entries: 30, deciding };
  yield { ...ESSENTIALS, deciding };
  for (let kept = deciding; kept > 0; kept = Math.floor(kept * 0.8)) {
    yield { text: 300, attachment: 0, entries: 0, deciding: kept };
  }
  yield { text: 60, attachment: 0, entries: 0, deciding: 0 };
}

function leftOut(count: number): string[] {
  return count > 0 ? [`${count} more in the JSON report.`] : [];
}

function attachments(finding: Finding, report: Report, { attachment }: Detail): string[] {
  if (attachment === 0) return [];
  const { output, witness } = finding;
  const blocks = output ? [folded('Output', [fenced(excerpt(output, attachment))])] : [];
  if (!witness) return blocks;
  const files = Object.entries(witness.files).flatMap(([name, text]) => [code(name), fenced(clip(text, attachment))]);
  const replay = fenced(say.replayCall('report.json', finding, report.frozen.head));
  const steps = ['Replay it from the JSON report:', replay, `That runs ${code(witness.command)}`, ...files];
  return [...blocks, folded('Witness', steps)];
}

function findingBlocks(finding: Finding, report: Report, detail: Detail): string[] {
  const sign = finding.unverified ? '⚠️' : finding.binding ? '❌' : '💡';
  const labels = [finding.rule, say.placeOf(finding)].filter(Boolean).map((label) => code(clip(label, detail.text)));
  const comparison = say.comparison(finding.witness, detail.text);
  const { sentence, paste } = say.splitRemedy(finding.remedy);
  return [
    `${sign} ${prose(clip(finding.message, detail.text))}<br>${labels.join(' · ')} · ${say.sourcesOf(finding)} · id ${code(finding.id)}`,
    ...(comparison ? [fenced(comparison)] : []),
    ...(sentence ? [`**What to do:** ${prose(clip(sentence, detail.text))}`] : []),
    ...(paste ? [fenced(clip(paste, detail.text))] : []),
    ...attachments(finding, report, detail),
  ];
}

function bullets(lines: string[]): string[] {
  return lines.length > 0 ? [lines.map((line) => `- ${line}`).join('\n')] : [];
}

function foldedList<Item>(title: string, items: Item[], kept: number, render: (items: Item[]) => string[]): string[] {
  if (items.length === 0) return [];
  return [folded(`${title} (${items.length})`, [...render(items.slice(0, kept)), ...leftOut(items.length - kept)])];
}

function claimsTable(claims: Claim[], detail: Detail): string[] {
  // A bar ends a cell even in a code span, and backslashes before it can undo its escape, so a look-alike stands in.
  const cell = (text: string): string => prose(clip(text, detail.text).replaceAll('|', '¦'));
  const rows = claims.map(
    ({ status, text, source, evidence }) =>
      `| ${CLAIM_SIGNS[status]} ${status} | ${cell(text)} | ${cell(source)} | ${cell(evidence)} |`,
  );
  return rows.length > 0 ? [['| Status | Claim | In | What we found |', '| - | - | - | - |', ...rows].join('\n')] : [];
}

function compose(report: Report, detail: Detail, { commands }: MarkdownOptions): string {
  const sentences = (texts: string[]): string[] => bullets(texts.map((text) => prose(clip(text, detail.text))));
  const findings = (some: Finding[]): string[] => some.flatMap((finding) => findingBlocks(finding, report, detail));
  const checkLine = ({ id, status, reason }: Check): string =>
    `${CHECK_SIGNS[status]} ${code(id)} **${say.statusWord(status)}**: ${prose(clip(reason, detail.text))}`;
  const clauseLine = ({ status, text, evidence }: Clause): string =>
    `**${status}**: ${[text, evidence]
      .filter(Boolean)
      .map((part) => prose(clip(part, detail.text)))
      .join('<br>')}`;
  const disclosures = report.disclosures.map(({ message }) => message);
  const deciding = report.findings.filter(say.decides);
  const advice = report.findings.filter(say.advises);
  const dismissed = report.findings.filter((finding) => finding.dismissed);
  const dismissedInView = detail.text < ESSENTIALS.text ? 0 : IN_VIEW;
  const dismissedLine = ({ message, id, dismissed }: Finding): string =>
    `${prose(clip(message, detail.text))} · id ${code(id)}<br>${dismissed && prose(clip(say.dismissal(dismissed), detail.text))}`;
  const dismissedLines = (some: Finding[]): string[] => bullets(some.map(dismissedLine));
  const mayDismiss = commands && deciding.some(isDismissible);
  const waiver = say.waiver(report);
  const inView = Math.min(IN_VIEW, detail.deciding);
  const blocks = [
    `### ${VERDICT_SIGNS[report.verdict]} Pair Verify · ${say.headline(report.verdict)}`,
    ...(waiver ? [`**${waiver.label}.** ${prose(waiver.text)}`] : []),
    `**${say.tally(report.checks)}.**${report.verdict === 'BLOCKED' ? ` ${say.BLOCKED_MEANING}` : ''}`,
    ...(disclosures.length > 0 ? ['**For a reviewer to accept**', ...sentences(disclosures.slice(0, IN_VIEW))] : []),
    ...foldedList('More to accept', disclosures.slice(IN_VIEW), detail.entries, sentences),
    ...findings(deciding.slice(0, inView)),
    ...foldedList('More findings that fail the check', deciding.slice(inView), detail.deciding - inView, findings),
    ...(mayDismiss ? [say.howToDismiss('ID', code)] : []),
    ...(dismissed.length > 0 ? [`**Dismissed (${dismissed.length})**`] : []),
    ...dismissedLines(dismissed.slice(0, dismissedInView)),
    ...foldedList('More that were dismissed', dismissed.slice(dismissedInView), detail.entries, dismissedLines),
    prose(say.measures(report)),
    ...bullets(say.judgeLines(report, code)),
    ...foldedList('Advice', advice, detail.entries, findings),
    ...foldedList('Checks', report.checks, detail.entries, (checks) => bullets(checks.map(checkLine))),
    ...foldedList(say.CLAIMS_TITLE, say.claimsInOrder(report.claims), detail.entries, (some) =>
      claimsTable(some, detail),
    ),
    ...foldedList(say.CLAUSES_TITLE, report.clauses, detail.entries, (clauses) => bullets(clauses.map(clauseLine))),
    ...foldedList('Not examined', report.notes, detail.entries, sentences),
    ...foldedList('Reasons for the pair', report.pair.reasons, detail.entries, sentences),
    `<sub>${say.provenance(report, code)}</sub>`,
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** The smallest limit at which every finding that fails the check stays intact. */
export function essentialSize(report: Report): number {
  const deciding = report.findings.filter(say.decides).length;
  return Buffer.byteLength(compose(report, { ...ESSENTIALS, deciding }, { commands: true }) + SHORTENED);
}

/** GitHub-flavoured Markdown of at most `limit` bytes, for any limit from 4,000. */
export function renderMarkdown(report: Report, limit = Infinity, options: MarkdownOptions = {}): string {
  let markdown = '';
  for (const detail of details(report.findings.filter(say.decides).length)) {
    markdown = compose(report, detail, options) + (detail.attachment === Infinity ? '' : SHORTENED);
    if (Buffer.byteLength(markdown) <= limit) break;
  }
  return markdown;
}
