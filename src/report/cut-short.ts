import { openPanel } from '../judges/model/panel.ts';
import { attribute } from '../verdict/arm.ts';
import type { Evidence } from '../verdict/evidence.ts';
import { assemble, type Subject } from './assemble.ts';
import type { Mode, Report } from './schema.ts';

/** The report of a run that ended before any judge could start. */
export function cutShort(
  subject: Subject,
  mode: Mode,
  evidence: Evidence[],
  wallMs: number,
  skippedBecause: string,
): Report {
  const parts = evidence.map((part) => attribute(part, 'gate'));
  return assemble(
    subject,
    mode,
    { solo: parts, soloWallMs: wallMs, pair: { reasons: [], skippedBecause } },
    openPanel({}),
  );
}

/** What can be said of a change that was never frozen. */
export function unfrozen({ head = '', title = '' }: { head?: string; title?: string }): Subject {
  return { frozen: { base: '', head, tip: '', digest: '', title, contract: '', policy: 'defaults' }, files: [] };
}
