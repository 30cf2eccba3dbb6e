import type { Context } from '../context.ts';
import { treeFor } from '../driver/with-app.ts';
import { contractDigest } from '../freeze/contract.ts';
import { failTwice, runWitness } from '../proof/witness.ts';
import type { Finding, KnownWitness, Witness } from '../report/schema.ts';
import { checked, combine, type Evidence, type Observation } from '../verdict/evidence.ts';

/** These bind unless a break is declared. The others bound because of what one contract said, or did not say. */
const UNDER_ANY_CONTRACT = ['new-crash', 'new-hang', 'entry-point-broken', 'export-removed'];
/** A promise's witness need not hold on the base. */
const PROMISE = 'model-broken-promise';

async function effectOf(
  { frozen }: Context,
  { finding, contract }: KnownWitness,
): Promise<Observation['effect'] | undefined> {
  if (contract === contractDigest(frozen.contract)) return 'binding';
  const { declaresBreak } = await import('../freeze/intent.ts');
  const names = `${finding.witness?.input} ${finding.witness?.base}`.match(/[A-Za-z_$][\w$]*/g) ?? [];
  if (declaresBreak(frozen.contract, names)) return undefined;
  if (UNDER_ANY_CONTRACT.includes(finding.rule)) return 'binding';
  // After an edit of the description the judges rule afresh. In a merge queue there are none.
  return frozen.queued ? 'advice' : undefined;
}

async function replay(
  context: Context,
  known: KnownWitness,
  witness: Witness,
): Promise<Observation | 'holds' | undefined> {
  const { frozen, signal } = context;
  const head = await failTwice((await treeFor(context, frozen.head, witness)).tree, witness, signal);
  if (head.standing !== 'fails') return head.standing === 'holds' ? 'holds' : undefined;
  const { id, rule, path, line, message, remedy }: Finding = known.finding;
  const base =
    rule === PROMISE
      ? undefined
      : await runWitness((await treeFor(context, frozen.base, witness)).tree, witness, signal);
  const effect = base && base.standing !== 'holds' ? undefined : await effectOf(context, known);
  return effect && { id, rule, key: id, effect, path, line: line ?? undefined, message, remedy, witness };
}

/** Replays the witnesses of earlier pushes, so that a fault stays red until it is mended, whatever a search finds today. */
export async function knownWitnessesGate(context: Context): Promise<Evidence> {
  const { frozen, workspace, runs } = context;
  if (frozen.witnesses.length === 0 || !workspace.isolated || (await runs.prepare(frozen.head)).failure)
    return combine([]);
  context.progress('replaying the witnesses of earlier pushes');
  const [observations, resolved]: [Observation[], string[]] = [[], []];
  for (const known of frozen.witnesses) {
    const result = known.finding.witness && (await replay(context, known, known.finding.witness));
    if (result === 'holds') resolved.push(known.finding.id);
    else if (result) observations.push(result);
  }
  const reason = `${resolved.length} of ${frozen.witnesses.length} earlier witnesses hold, and none binds`;
  return { ...checked('witnesses', observations, reason), resolved };
}
