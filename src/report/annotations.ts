import { clip, oneLine, printable } from './plain-text.ts';
import type { Finding } from './schema.ts';
import { comparison, decides } from './wording.ts';

/** A finding as plain text beside a line of the head. */
export interface Annotation {
  path: string;
  line: number;
  fails: boolean;
  title: string;
  message: string;
}

/** Dismissed findings and those about no one file get no annotation. One about a whole file goes on its first line. */
export function renderAnnotations(findings: Finding[]): Annotation[] {
  return findings
    .filter(({ path, dismissed }) => path && !dismissed)
    .map((finding) => {
      const parts = [clip(finding.message, 2000), comparison(finding.witness, 1000), clip(finding.remedy ?? '', 2000)];
      return {
        path: finding.path,
        line: finding.line ?? 1,
        fails: decides(finding),
        title: clip(oneLine(`Pair Verify: ${finding.rule}`), 200),
        message: printable(parts.filter(Boolean).join('\n\n')),
      };
    });
}
