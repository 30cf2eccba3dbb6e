import type { Finding } from '../report/schema.ts';

/** Two judges that point at one fault may differ by a line or two. */
const NEAR_LINES = 2;

function isFromModel({ rule }: Finding): boolean {
  return rule.startsWith('model-');
}

/** Only judges that look at behaviour can report the same fault: the prober, and each seat's model. */
function judgeOf(finding: Finding): string | undefined {
  if (isFromModel(finding)) return finding.source;
  return finding.source === 'pair' && finding.witness ? 'prober' : undefined;
}

function isSameFault(a: Finding, b: Finding): boolean {
  const near = a.path === b.path && a.line !== null && b.line !== null && Math.abs(a.line - b.line) <= NEAR_LINES;
  return a.id === b.id || (near && judgeOf(a) !== undefined && judgeOf(b) !== undefined && judgeOf(a) !== judgeOf(b));
}

/** Groups findings by fault, in their given order. A judge's separate findings never share a group. */
export function groupByFault(findings: Finding[]): Finding[][] {
  const groups: Finding[][] = [];
  const byId = new Map<string, Finding[]>();
  const judged: Finding[][] = [];
  for (const finding of findings) {
    const known =
      byId.get(finding.id) ??
      (judgeOf(finding) ? judged.find((group) => group.every((other) => isSameFault(other, finding))) : undefined);
    const group = known ?? [];
    if (!known) groups.push(group);
    if (!known && judgeOf(finding)) judged.push(group);
    group.push(finding);
    byId.set(finding.id, group);
  }
  return groups;
}

/** Both models, each blind to the other, called it severe, and no cross-examination has spoken against it. */
export function isAgreed(group: Finding[]): boolean {
  const severe = group.filter((finding) => isFromModel(finding) && finding.severity === 'high');
  const overruled = group.some((finding) => isFromModel(finding) && finding.witness && !finding.binding);
  return !overruled && new Set(severe.map(({ source }) => source)).size > 1;
}
