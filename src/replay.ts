import { prepareTree } from './driver/prepare.ts';
import { WrongCall } from './errors.ts';
import { readApp } from './freeze/app.ts';
import { fetchMissingFiles, resolveCommit } from './freeze/commits.ts';
import { locateClone, viewObjects } from './freeze/object-view.ts';
import { loadPolicy } from './policy/load.ts';
import { runWitness, type WitnessRun } from './proof/witness.ts';
import type { Report } from './report/schema.ts';
import { type RunOptions, withRun, workspaceFor } from './run.ts';

/** Runs one finding's witness on any commit of any clone, which is installed and built by its own commands. */
export function replay(
  report: Report,
  findingId: string,
  dir: string,
  ref: string,
  options: RunOptions,
): Promise<Pick<WitnessRun, 'standing' | 'output'>> {
  const witnessed = report.findings.filter((finding) => finding.witness);
  const witness = witnessed.find(({ id }) => id === findingId)?.witness;
  if (!witness) {
    const known = witnessed.map(({ id }) => id).join(', ') || 'none';
    throw new WrongCall(`The report has no witness for the finding "${findingId}". Findings with one: ${known}.`);
  }
  return withRun(dir, options, async (run) => {
    const repo = await viewObjects(await locateClone(dir), await run.scratch.make());
    const commit = await resolveCommit(dir, ref, run);
    const { fromBase } = witness;
    const examiner = fromBase ? [await resolveCommit(dir, fromBase.commit, run)] : [];
    await fetchMissingFiles(dir, [commit, ...examiner], run);
    const { policy } = await loadPolicy(repo, { tip: commit, base: commit, head: commit });
    const workspace = await workspaceFor(run, { repo, tip: commit, policy });
    // The install has network, so it is the commit's own and never the report's.
    const app = witness.app ? await readApp(repo, commit, policy) : undefined;
    const { tree, failure } = await prepareTree({ workspace, repo, signal: run.signal }, commit, { app, fromBase });
    if (failure) return { standing: 'unrunnable', output: `${failure.command} failed:\n${failure.output}` };
    return runWitness(tree, witness, run.signal);
  });
}
