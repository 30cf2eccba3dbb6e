import { type Annotation, renderAnnotations } from '../report/annotations.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { prose } from '../report/markdown-text.ts';
import type { Finding, Report, Source } from '../report/schema.ts';
import { headline, provenance, tally, waiver } from '../report/wording.ts';
import { passes } from '../verdict/merge.ts';
import type { Client } from './client.ts';
import type { Judged } from './subject.ts';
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
  const waived = waiver(report);
  return {
    name,
    conclusion: report.conclusion.passes ? 'success' : 'failure',
    title: `${waived ? `${waived.label} · ` : ''}${headline(report.verdict)} (${tally(report.checks)})`,
    summary: renderMarkdown(report, SUMMARY_LIMIT, { commands: true }),
    annotations: renderAnnotations(annotated).slice(0, ANNOTATIONS_A_RUN),
  };
}

/** The App's required check. It has no annotations, since the other two carry them. */
export function mainCheckRun(report: Report): CheckRun {
  return checkRunOf('Pair Verify', report, []);
}

/** The gates and the primary judge. */
export function soloCheckRun(report: Report): CheckRun {
  const isSolo = ({ source }: { source: Source }): boolean => source !== 'pair';
  const findings = report.findings.filter(isSolo);
  const { verdict } = report.solo;
  const conclusion = passes(verdict) ? { passes: true } : report.conclusion;
  const solo = { ...report, verdict, conclusion, checks: report.checks.filter(isSolo), findings };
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

type Posted = Awaited<ReturnType<Client['rest']['checks']['listForRef']>>['data']['check_runs'][number];

async function findPosted(
  client: Client,
  subject: Judged,
  name: string,
  externalId: string,
): Promise<Posted | undefined> {
  const { owner, repo, head } = subject;
  const query = { owner, repo, ref: head, check_name: name, filter: 'all', per_page: 100 } as const;
  const { data } = await client.rest.checks.listForRef(query);
  return data.check_runs.find((posted) => posted.external_id === externalId);
}

/** Creates it already finished, so that a process that dies leaves nothing in progress. `earlier` is completed instead. */
async function postCheckRun(
  client: Client,
  subject: Judged,
  run: CheckRun,
  externalId: string,
  earlier?: Posted,
): Promise<void> {
  const { owner, repo, head } = subject;
  const { name, conclusion, title, summary } = run;
  const { checks } = client.rest;
  const annotations = run.annotations.map(({ line, fails, ...text }) => ({
    ...text,
    start_line: line,
    end_line: line,
    annotation_level: fails ? ('failure' as const) : ('warning' as const),
  }));
  const batchAt = (start: number): typeof annotations => annotations.slice(start, start + ANNOTATIONS_A_REQUEST);

  const fields = {
    owner,
    repo,
    name,
    head_sha: head,
    external_id: externalId,
    status: 'completed',
    conclusion,
  } as const;
  const { id } =
    earlier ??
    (await writeOnce<Posted>(
      async (unretried) => {
        const output = { title, summary, annotations: batchAt(0) };
        return (await checks.create({ ...fields, output, ...unretried })).data;
      },
      () => findPosted(client, subject, name, externalId),
    ));
  const posted = { owner, repo, check_run_id: id };
  // A run that is repeated after a crash may have verified again, with another result.
  if (earlier && (earlier.conclusion !== conclusion || earlier.output.summary !== summary)) {
    await checks.update({ ...posted, conclusion, output: { title, summary } });
  }

  // Each update appends its annotations.
  const first = earlier?.output.annotations_count ?? ANNOTATIONS_A_REQUEST;
  for (let sent = first; sent < annotations.length; sent += ANNOTATIONS_A_REQUEST) {
    await writeOnce<unknown>(
      (unretried) => checks.update({ ...posted, output: { title, summary, annotations: batchAt(sent) }, ...unretried }),
      async () => ((await checks.get(posted)).data.output.annotations_count > sent ? true : undefined),
    );
  }
}

/** Posts them in order. With a `runId`, those that an earlier attempt posted are not posted again. */
export async function postCheckRuns(client: Client, subject: Judged, runs: CheckRun[], runId?: string): Promise<void> {
  // The number comes first because a fork's check payloads name no pull request.
  const externalId = `${subject.kind === 'group' ? 'group' : subject.number}:${runId ?? crypto.randomUUID()}`;
  let mayExist = runId !== undefined;
  for (const run of runs) {
    const earlier = mayExist ? await findPosted(client, subject, run.name, externalId) : undefined;
    // An attempt that did not post this one did not reach the next.
    mayExist = earlier !== undefined;
    await postCheckRun(client, subject, run, externalId, earlier);
  }
}
