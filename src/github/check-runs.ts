import { type Annotation, renderAnnotations } from '../report/annotations.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { prose } from '../report/markdown-text.ts';
import type { Finding, Report, Source } from '../report/schema.ts';
import { headline, provenance, tally } from '../report/wording.ts';
import { passes } from '../verdict/merge.ts';
import type { Client } from './client.ts';
import type { Target } from './pull-request.ts';
import { writeOnce } from './write-once.ts';

/** A finished check run, before it is posted. */
export interface CheckRun {
  name: string;
  conclusion: 'success' | 'failure' | 'skipped';
  title: string;
  summary: string;
  annotations: Annotation[];
}

const SUMMARY_LIMIT = 65_535;
const ANNOTATIONS_A_REQUEST = 50;
/** Five requests. GitHub allows 500 that create content in an hour. */
const ANNOTATIONS_A_RUN = 250;

function checkRunOf(name: string, report: Report, annotated: Finding[]): CheckRun {
  return {
    name,
    conclusion: passes(report.verdict) ? 'success' : 'failure',
    title: `${headline(report.verdict)} (${tally(report.checks)})`,
    summary: renderMarkdown(report, SUMMARY_LIMIT),
    annotations: renderAnnotations(annotated).slice(0, ANNOTATIONS_A_RUN),
  };
}

/** The gates and the primary judge. */
export function soloCheckRun(report: Report): CheckRun {
  const isSolo = ({ source }: { source: Source }): boolean => source !== 'pair';
  const findings = report.findings.filter(isSolo);
  const solo = { ...report, verdict: report.solo.verdict, checks: report.checks.filter(isSolo), findings };
  return checkRunOf('Pair Verify / solo', solo, findings);
}

/** The whole result. It annotates only what the pair added, so that no line is marked twice. */
export function pairCheckRun(report: Report): CheckRun {
  const name = 'Pair Verify / pair';
  if (report.pair.ran) {
    const added = report.findings.filter(({ source }) => source === 'pair');
    return checkRunOf(name, report, added);
  }
  const title = `Did not run: ${report.pair.skippedBecause}`;
  return {
    name,
    conclusion: 'skipped',
    title,
    summary: `${prose(title)}.\n\n${provenance(report, prose)}`,
    annotations: [],
  };
}

/** Creates it already finished, so that a process that dies leaves nothing in progress. */
export async function postCheckRun(client: Client, target: Target, run: CheckRun): Promise<void> {
  const { owner, repo, number, head } = target;
  const { name, conclusion, title, summary } = run;
  const { checks } = client.rest;
  const annotations = run.annotations.map(({ line, fails, ...text }) => ({
    ...text,
    start_line: line,
    end_line: line,
    annotation_level: fails ? ('failure' as const) : ('warning' as const),
  }));
  const batchAt = (start: number): typeof annotations => annotations.slice(start, start + ANNOTATIONS_A_REQUEST);

  // The number comes first because a fork's check payloads name no pull request.
  const externalId = `${number}:${crypto.randomUUID()}`;
  const fields = {
    owner,
    repo,
    name,
    head_sha: head,
    external_id: externalId,
    status: 'completed',
    conclusion,
  } as const;
  const id = await writeOnce(
    async (unretried) => {
      const output = { title, summary, annotations: batchAt(0) };
      return (await checks.create({ ...fields, output, ...unretried })).data.id;
    },
    async () => {
      const { data } = await checks.listForRef({ owner, repo, ref: head, check_name: name });
      return data.check_runs.find((posted) => posted.external_id === externalId)?.id;
    },
  );

  // Each update appends its annotations.
  const posted = { owner, repo, check_run_id: id };
  for (let sent = ANNOTATIONS_A_REQUEST; sent < annotations.length; sent += ANNOTATIONS_A_REQUEST) {
    await writeOnce<unknown>(
      (unretried) => checks.update({ ...posted, output: { title, summary, annotations: batchAt(sent) }, ...unretried }),
      async () => ((await checks.get(posted)).data.output.annotations_count > sent ? true : undefined),
    );
  }
}
