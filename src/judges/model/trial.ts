import type { Context } from '../../context.ts';
import { treeFor, withApp } from '../../driver/with-app.ts';
import { failTwice, runWitness, type WitnessRun } from '../../proof/witness.ts';
import type { Finding, Witness } from '../../report/schema.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import { isRepositoryPath } from '../../workspace/tree.ts';
import type { Allegation, ProposedWitness } from './answers.ts';
import { provenFix } from './fix.ts';
import { quotesContract } from './quotes.ts';

/** `repair` is set where the witness itself is at fault, and tells its author why. */
export type Trial = { witness: Witness; output: string; fix?: Finding['fix'] } | { doubt: string; repair?: string };

const TIMEOUT_SECONDS = 60;
const MAX_WITNESS_CHARS = 100_000;

/** Timings would make the next request differ from run to run. */
function steady({ output }: WitnessRun): string {
  return excerpt(output.replace(/^.*duration_ms.*\n|\(?\b\d{1,9}(\.\d{1,9})? ?ms\b\)?/gm, ''));
}

/** A witness that replaced a file could bring the very fault that it claims to find. */
async function flawIn({ frozen }: Context, { files }: ProposedWitness): Promise<string | undefined> {
  const tracked = (await Promise.all([frozen.repo.list(frozen.base), frozen.repo.list(frozen.head)])).flatMap(
    (list) => [...list.keys()],
  );
  const paths = files.map(({ path }) => path);
  if (JSON.stringify(files).length > MAX_WITNESS_CHARS) return 'It is too long.';
  const outside = paths.find((path) => !isRepositoryPath(path) || /(^|\/)(node_modules|\.git)(\/|$)/.test(path));
  if (outside !== undefined) return `"${outside}" is not a path among the repository's own files.`;
  const overlaps = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
  const taken = paths.find((path, n) => [...tracked, ...paths.slice(0, n)].some((other) => overlaps(path, other)));
  return taken === undefined ? undefined : `"${taken}" already exists. A witness may only add files.`;
}

/** Runs an allegation's witness. A regression holds on the base; both kinds fail on the head twice, by an assertion. */
export async function tryWitness(context: Context, allegation: Allegation): Promise<Trial> {
  const { frozen, workspace, signal } = context;
  const { kind, clause, input, witness: given } = allegation;
  if (!given || kind === 'concern') return { doubt: 'it has no witness' };
  if (kind === 'broken-promise' && !quotesContract(frozen, clause))
    return { doubt: 'the contract does not hold the words that it quotes' };
  if (!workspace.isolated) return { doubt: 'witnesses never run outside the sandbox' };
  const proposed = { ...given, files: given.files.map((file) => ({ ...file, path: file.path.replace(/^\.\//, '') })) };
  const flaw = await flawIn(context, proposed);
  if (flaw) return { doubt: 'its witness could not be used', repair: flaw };

  const files = Object.fromEntries(proposed.files.map(({ path, content }) => [path, content]));
  const witness = withApp(frozen.app, {
    files,
    command: proposed.command,
    timeout: TIMEOUT_SECONDS,
    input: input ?? undefined,
  });
  const [base, head] = await Promise.all([
    kind === 'regression'
      ? treeFor(context, frozen.base, witness).then(({ tree }) => runWitness(tree, witness, signal))
      : undefined,
    treeFor(context, frozen.head, witness).then(({ tree }) => failTwice(tree, witness, signal)),
  ]);
  if (head.standing === 'holds') return { doubt: 'its witness passes on the head, at least sometimes' };
  if (base?.standing === 'fails') return { doubt: 'its witness fails on the base too' };
  // With no base to compare, a witness that hangs may well hang by itself.
  if (head.standing === 'unrunnable' || base?.standing === 'unrunnable' || (!base && head.timedOut)) {
    const runs = Object.entries({ base, head }).flatMap(([side, run]) =>
      run ? `On the ${side} (${run.timedOut ? run.summary : run.standing}):\n${steady(run)}` : [],
    );
    return { doubt: 'its witness did not fail by an assertion', repair: runs.join('\n\n') };
  }
  const fix = await provenFix(context, allegation, witness);
  return { fix, witness: { ...witness, base: base && 'the witness passes', head: head.summary }, output: steady(head) };
}
