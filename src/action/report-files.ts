import fs from 'node:fs/promises';
import path from 'node:path';
import { context } from '@actions/github';
import { renderJson } from '../report/json.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { renderSarif } from '../report/sarif.ts';
import type { Report } from '../report/schema.ts';
import { tryTo } from './log.ts';

export const JSON_REPORT = 'report.json';
export const SARIF_REPORT = 'report.sarif';
const RENDERERS = { [JSON_REPORT]: renderJson, 'report.md': renderMarkdown, [SARIF_REPORT]: renderSarif };

/** Each attempt of a run has its own, so that none is taken for another's. */
export function artifactName(attempt: number): string {
  return `pair-verify-report-${attempt}`;
}

export async function writeReports(dir: string, report: Report): Promise<void> {
  for (const [name, render] of Object.entries(RENDERERS)) await fs.writeFile(path.join(dir, name), render(report));
}

export async function uploadReports(dir: string): Promise<void> {
  if (!process.env.ACTIONS_RESULTS_URL) return;
  await tryTo('upload the reports', async () => {
    const { upload } = await import('./upload.ts');
    const files = Object.keys(RENDERERS).map((name) => path.join(dir, name));
    await upload(artifactName(context.runAttempt), files, dir);
  });
}
