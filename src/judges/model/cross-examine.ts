import type { Context } from '../../context.ts';
import { clip } from '../../report/plain-text.ts';
import type { Witness } from '../../report/schema.ts';
import type { Evidence, Observation } from '../../verdict/evidence.ts';
import type { Ruling } from './answers.ts';
import { ask } from './ask.ts';
import type { Batch } from './batches.ts';
import { materialFor } from './material.ts';
import type { Seat } from './panel.ts';
import { TASKS } from './tasks.ts';

/** Longer files of a witness are the prober's harness, which says nothing about the finding. */
const MAX_FILE_SHOWN = 8000;
const MAX_REASON = 500;

function isOpen(observation: Observation): observation is Observation & { witness: Witness } {
  return observation.effect === 'advice' && observation.witness !== undefined;
}

function describe(
  { path, line, message, output }: Observation,
  { files, command, input, base, head }: Witness,
): string {
  const shown = Object.entries(files).filter(([, text], n) => n === 0 || text.length <= MAX_FILE_SHOWN);
  const facts = {
    place: `${path}:${line ?? ''}`,
    message,
    input,
    onBase: base ?? 'not run, as this is about a promise',
    onHead: head,
    command,
  };
  return [
    JSON.stringify(facts, null, 2),
    ...shown.map(([name, text]) => `Witness file ${name}:\n${text}`),
    ...(output ? [`Output on the head:\n${output}`] : []),
  ].join('\n\n');
}

function ruled(observation: Observation, { legitimate, unintended, reason }: Ruling, examiner: string): Observation {
  const stands = legitimate && unintended;
  const outcome = stands ? 'Upheld' : legitimate ? 'Judged intended' : 'Judged no legitimate use';
  return {
    ...observation,
    effect: stands ? 'binding' : 'advice',
    severity: stands ? 'high' : 'low',
    message: `${observation.message} (${outcome} by ${examiner}: ${clip(reason, MAX_REASON)})`,
    remedy: stands ? 'Make the witness pass, or say in the description that this result is meant.' : observation.remedy,
  };
}

/** Puts the reproduced findings that do not yet bind to a fresh conversation, one for each batch. Those that stand bind. */
export async function crossExamine(context: Context, seat: Seat, evidence: Evidence): Promise<Evidence> {
  const open = evidence.observations.filter(isOpen);
  if (open.length === 0) return evidence;
  const { frozen } = context;
  const { engine } = seat;
  context.progress(`${engine.name} is cross-examining`);
  const { reading, sections } = await materialFor(frozen, seat);
  const batchOf = ({ path = '' }: Observation): Batch | undefined =>
    reading.batches.find(({ paths }) => paths.includes(path)) ?? reading.batches[0];

  async function examine(batch: Batch | undefined): Promise<[Observation, Observation][]> {
    const own = open.filter((observation) => batchOf(observation) === batch);
    const findings = own.map(
      (observation, n) => `# Finding ${n + 1} of ${own.length}\n\n${describe(observation, observation.witness)}`,
    );
    const schema = TASKS.crossExamine.schema.refine(
      ({ rulings }) => rulings.length === own.length,
      `Give exactly ${own.length} rulings.`,
    );
    const given = { ...sections, diff: batch?.diff ?? '', findings: findings.join('\n\n') };
    const { rulings } = await ask(context, seat, { ...TASKS.crossExamine, schema }, given);
    return own.map((observation, n) => [observation, ruled(observation, rulings[n] as Ruling, engine.name)]);
  }

  const examined = new Map((await Promise.all([...new Set(open.map(batchOf))].map(examine))).flat());
  const observations = evidence.observations.map((observation) => examined.get(observation) ?? observation);
  const upheld = observations.find(({ effect }) => effect === 'binding');
  const checks = evidence.checks.map((check) =>
    upheld && check.status === 'passed' ? { ...check, status: 'failed' as const, reason: upheld.message } : check,
  );
  return { ...evidence, checks, observations };
}
