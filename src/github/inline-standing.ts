import { digestOf } from '../digest.ts';
import { code, prose } from '../report/markdown-text.ts';
import { clip } from '../report/plain-text.ts';
import type { Finding, Report, Source } from '../report/schema.ts';
import { dismissal, shortId } from '../report/wording.ts';
import { passes } from '../verdict/merge.ts';

/** Where the finding of an inline comment stands, and the one line that says so. */
export interface Standing {
  status: 'binding' | 'advice' | 'dismissed' | 'resolved';
  banner: string;
}

/** An inline comment. All but the banner and the content is hidden in its first line. */
export interface Remark extends Standing {
  /** Of the finding's id. */
  key: string;
  source: Source;
  /** The keys of the checks that its source had run when it found the fault. */
  checks: string[];
  content: string;
}

const OPENING =
  /^<!-- pair-verify:finding (\w+) (binding|advice|dismissed|resolved) (gate|primary|pair) \[([\w,]*)\] -->\n\n(.*)\n\n/;
const MAX_CHECKS = 200;

/** Ids may be foreign text, which has no place in an HTML comment. */
export function keyOf(id: string): string {
  return digestOf(id).slice(0, 12);
}

export function writeRemark({ key, status, source, checks, banner, content }: Remark): string {
  return `<!-- pair-verify:finding ${key} ${status} ${source} [${checks.join(',')}] -->\n\n${banner}\n\n${content}`;
}

export function readRemark(body: string): Remark | undefined {
  // An edit in the browser saves CRLF.
  const text = body.replaceAll('\r\n', '\n');
  const match = OPENING.exec(text);
  if (!match) return undefined;
  const [opening, key, status, source, checks = '', banner] = match;
  const content = text.slice(opening.length);
  return { key, status, source, checks: checks.split(',').filter(Boolean), banner, content } as Remark;
}

function checksRun({ checks }: Report, source: Source): string[] {
  const ran = checks.filter((check) => check.source === source && ['passed', 'failed'].includes(check.status));
  return ran.map(({ id }) => keyOf(id));
}

export function standingOf({ binding, dismissed }: Finding): Standing {
  if (dismissed) return { status: 'dismissed', banner: `➖ **Dismissed.** ${prose(clip(dismissal(dismissed), 1000))}` };
  return binding
    ? { status: 'binding', banner: '❌ **Pair Verify reproduced a fault.**' }
    : { status: 'advice', banner: '💡 **Advice from Pair Verify.** It does not fail the check.' };
}

export function remarkOn(finding: Finding, report: Report, content: string): Remark {
  const { id, source } = finding;
  return {
    key: keyOf(id),
    ...standingOf(finding),
    source,
    checks: checksRun(report, source).slice(0, MAX_CHECKS),
    content,
  };
}

/** Silence proves nothing where the run was cut short, or skipped a check that may have found the fault. */
function couldHaveFound(report: Report, { source, checks }: Remark): boolean {
  if (report.verdict === 'BLOCKED') return false;
  if (source === 'gate' && passes(report.verdict)) return true;
  const ran = new Set(checksRun(report, source));
  return checks.length > 0 && checks.every((check) => ran.has(check));
}

/** Where the finding of an earlier comment stands after this run. Undefined if the run cannot tell. */
export function standingsAfter(report: Report): (remark: Remark) => Standing | undefined {
  const findings = new Map(report.findings.map((finding) => [keyOf(finding.id), finding]));
  const holding = new Set(report.resolved.map(keyOf));
  const commit = code(shortId(report.frozen.head));
  return (remark) => {
    const finding = findings.get(remark.key);
    if (finding) return standingOf(finding);
    if (holding.has(remark.key))
      return { status: 'resolved', banner: `✅ **Resolved.** Its witness holds on ${commit}.` };
    if (!couldHaveFound(report, remark)) return undefined;
    return { status: 'resolved', banner: `✅ **Resolved.** It is no longer found on ${commit}.` };
  };
}
