import picocolors from 'picocolors';
import { quote } from 'shell-quote';
import { excerpt } from '../sandbox/capped-output.ts';
import { clip, indent, oneLine, visible, withoutCommands } from './plain-text.ts';
import type { Check, Claim, Clause, Finding, Report } from './schema.ts';
import * as say from './wording.ts';

export interface TerminalOptions {
  colour?: boolean;
  /** Where the JSON report was written, for the replay command. */
  reportFile?: string;
  /** The clone, for the replay command, unless it is the current folder. */
  repo?: string;
}

type Paint = ReturnType<typeof picocolors.createColors>;

const VERDICT_COLOURS = { PASS: 'green', PASS_WITH_ISSUES: 'green', NEEDS_WORK: 'red', BLOCKED: 'yellow' } as const;
const STATUS_COLOURS = { passed: 'green', failed: 'red', errored: 'yellow', skipped: 'dim' } as const;
const CLAIM_COLOURS = { verified: 'green', contradicted: 'red', unchecked: 'dim' } as const;
const LISTED = 20;
const TEXT_LENGTH = 1000;
const OUTPUT_LINES = 15;

function line(text: string): string {
  return oneLine(clip(text, TEXT_LENGTH));
}

function listed<Item>(items: Item[], render: (item: Item) => string): string[] {
  const more = items.length > LISTED ? [`  and ${items.length - LISTED} more in the JSON report`] : [];
  return [...items.slice(0, LISTED).map(render), ...more];
}

function replayLine(finding: Finding, report: Report, { reportFile, repo }: TerminalOptions): string {
  const call = say.replayCall(quote([reportFile ?? 'report.json']), finding, report.frozen.head);
  const whole = repo ? `${call} --repo ${quote([repo])}` : call;
  return reportFile ? `Replay: ${whole}` : `Replay: verify with --json report.json, then run ${whole}`;
}

function findingText(finding: Finding, report: Report, options: TerminalOptions, paint: Paint): string {
  const sign = finding.unverified ? paint.yellow('!') : finding.binding ? paint.red('✗') : paint.cyan('•');
  const labels = [finding.rule, say.placeOf(finding), say.sourcesOf(finding), `id ${finding.id}`]
    .filter(Boolean)
    .join(' · ');
  const { sentence, paste } = say.splitRemedy(finding.remedy);
  const output = say.decides(finding) ? visible(excerpt(finding.output ?? '')) : '';
  const body = [
    paint.dim(line(labels)),
    finding.dismissed && line(say.dismissal(finding.dismissed)),
    visible(say.comparison(finding.witness, TEXT_LENGTH)),
    output && indent(output.split('\n').slice(-OUTPUT_LINES).join('\n'), paint.dim('│ ')),
    sentence && `What to do: ${line(sentence)}`,
    paste && indent(visible(paste), '  '),
    finding.witness && oneLine(replayLine(finding, report, options)),
  ];
  return `${sign} ${paint.bold(line(finding.message))}\n${indent(body.filter(Boolean).join('\n'), '  ')}`;
}

function checkLines(checks: Check[], paint: Paint): string[] {
  const statusWidth = Math.max(...checks.map(({ status }) => say.statusWord(status).length));
  const idWidth = Math.max(...checks.map(({ id }) => id.length));
  return checks.map(({ id, status, reason }) => {
    const word = paint[STATUS_COLOURS[status]](say.statusWord(status).padEnd(statusWidth));
    return `  ${word}  ${line(id).padEnd(idWidth)}  ${line(reason)}`;
  });
}

function claimLines(claims: Claim[], paint: Paint): string[] {
  const width = 'contradicted'.length;
  return listed(say.claimsInOrder(claims), ({ status, text, source, evidence }) => {
    const word = paint[CLAIM_COLOURS[status]](status.padEnd(width));
    return `  ${word}  ${line(text)}\n  ${' '.repeat(width)}  ${paint.dim(`in ${line(source)} · ${line(evidence)}`)}`;
  });
}

/** A terminal cannot fold, so the clauses that were met are only counted. */
function clauseLines(clauses: Clause[]): string[] {
  if (clauses.length === 0) return [];
  const open = clauses.filter(({ status }) => status !== 'met');
  return [
    `  ${clauses.length - open.length} of ${say.counted(clauses.length, 'clause')} met`,
    ...listed(
      open,
      ({ status, text, evidence }) => `  - ${status}: ${line(text)}${evidence && ` (${line(evidence)})`}`,
    ),
  ];
}

/** The report for a terminal or a CI log. Nothing in it moves the cursor or gives the runner a command. */
export function renderTerminal(report: Report, options: TerminalOptions = {}): string {
  const paint = picocolors.createColors(options.colour ?? false);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[paint.bold(title), ...lines].join('\n')] : [];
  const sentences = (texts: string[]): string[] => listed(texts, (text) => `  - ${line(text)}`);
  const findings = (some: Finding[]): string[] => listed(some, (one) => findingText(one, report, options, paint));
  const headline = paint.bold(paint[VERDICT_COLOURS[report.verdict]](say.headline(report.verdict)));
  const waiver = say.waiver(report);
  const waived = waiver ? `${paint.bold(`${waiver.label}.`)} ${line(waiver.text)}\n` : '';
  const blocks = [
    `${headline}\n${waived}${say.tally(report.checks)}.${report.verdict === 'BLOCKED' ? ` ${say.BLOCKED_MEANING}` : ''}`,
    ...section('For a reviewer to accept', sentences(report.disclosures.map(({ message }) => message))),
    ...findings(report.findings.filter(say.decides)),
    ...section('Dismissed', findings(report.findings.filter(({ dismissed }) => dismissed))),
    ...section('Advice', findings(report.findings.filter(say.advises))),
    ...section('Checks', checkLines(report.checks, paint)),
    ...section(say.CLAIMS_TITLE, claimLines(report.claims, paint)),
    ...section(say.CLAUSES_TITLE, clauseLines(report.clauses)),
    ...section('Not examined', sentences(report.notes)),
    [oneLine(say.measures(report)), ...say.judgeLines(report, line), paint.dim(say.provenance(report, line))].join(
      '\n',
    ),
  ];
  return `${withoutCommands(blocks.join('\n\n'))}\n`;
}
