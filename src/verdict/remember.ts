import type { KnownWitness, Report } from '../report/schema.ts';

const MAX_KNOWN = 20;

/** The witnesses for the next push and the merge queue: the judges' that bind now, then the earlier ones. */
export function witnessesAfter(report: Report, earlier: KnownWitness[]): KnownWitness[] {
  const fresh = report.findings
    .filter(({ binding, dismissed, witness, source }) => (binding || dismissed) && witness && source !== 'gate')
    .map((finding) => ({ finding, contract: report.frozen.contract }));
  const isReplaced = ({ finding }: KnownWitness): boolean => fresh.some((one) => one.finding.id === finding.id);
  return [...fresh, ...earlier.filter((known) => !isReplaced(known))].slice(0, MAX_KNOWN);
}
