import { WrongCall } from './errors.ts';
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
    await fetchMissingFiles(dir, [commit], run);
    const { policy } = await loadPolicy(repo, { tip: commit, base: commit, head: commit });
    const workspace = await workspaceFor(run, { repo, tip: commit, policy });
    const { failure } = await workspace.installed(commit);
    if (failure) return { standing: 'unrunnable', output: `${failure.command} failed:\n${failure.output}` };
    return runWitness((await workspace.built(commit)).tree, witness, run.signal);
  });
}
