import { clip, printable } from './plain-text.ts';
import type { Finding, Report } from './schema.ts';
import { comparison, dismissal } from './wording.ts';

const TEXT_LENGTH = 2000;

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function messageOf(parts: (string | undefined)[]): { text: string } {
  const text = printable(parts.flatMap((part) => (part ? clip(part, TEXT_LENGTH) : [])).join('\n\n'));
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

/** Code scanning refuses a result with no place, so one about no one file is put on the repository's root. */
function locationOf({ path, line }: Finding): object {
  const uri = Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/') || '.';
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: line ?? 1 } } };
}

function resultOf(finding: Finding): object {
  const { id, rule, binding, dismissed, severity, sources, message, witness, remedy } = finding;
  const suppression = dismissed && { kind: 'external', status: 'accepted', justification: dismissal(dismissed) };
  return {
    ruleId: rule,
    level: binding ? 'error' : severity === 'low' ? 'note' : 'warning',
    message: messageOf([message, comparison(witness, TEXT_LENGTH / 4), remedy]),
    locations: [locationOf(finding)],
    partialFingerprints: { 'pairVerifyId/v1': id },
    ...(suppression && { suppressions: [suppression] }),
    properties: { sources },
  };
}

/** SARIF 2.1.0. What could not be verified is no result about the code: it marks the run as unsuccessful. */
export function renderSarif(report: Report): string {
  const { findings, productVersion, verdict, conclusion, frozen } = report;
  const results = findings.filter(({ unverified }) => !unverified);
  const rules = [...new Set(results.map(({ rule }) => rule))].map((id) => ({ id }));
  const toolExecutionNotifications = findings
    .filter(({ unverified }) => unverified)
    .map(({ rule, message, remedy }) => ({
      level: 'error',
      descriptor: { id: rule },
      message: messageOf([message, remedy]),
    }));
  const run = {
    tool: { driver: { name: 'Pair Verify', version: productVersion, rules } },
    invocations: [{ executionSuccessful: verdict !== 'BLOCKED', toolExecutionNotifications }],
    results: results.map(resultOf),
    properties: { verdict, conclusion, head: frozen.head },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}
