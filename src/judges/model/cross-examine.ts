import type { Context } from '../../context.ts';
import type { Witness } from '../../report/schema.ts';
import type { Evidence, Observation } from '../../verdict/evidence.ts';
import { ask } from './ask.ts';
import { planReading } from './batches.ts';
import { background, diffRoom } from './briefing.ts';
import type { Seat } from './panel.ts';

/** Longer files of a witness are the prober's harness, which says nothing about the finding. */
const MAX_FILE_SHOWN = 8000;
const MAX_REASON = 500;

function isOpen({ effect, witness }: Observation): boolean {
  return effect === 'advice' && witness !== undefined;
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

/** Puts each reproduced finding that does not yet bind to a fresh conversation. Those that stand then bind. */
export async function crossExamine(context: Context, seat: Seat, evidence: Evidence): Promise<Evidence> {
  if (!evidence.observations.some(isOpen)) return evidence;
  const { frozen } = context;
  context.progress(`${seat.engine.name} is cross-examining`);
  const [{ batches }, { sections }] = await Promise.all([
    planReading(frozen, diffRoom(seat.engine)),
    background(frozen, seat.engine),
  ]);

  async function examine(observation: Observation): Promise<Observation> {
    const { path = '', witness } = observation;
    if (!witness || !isOpen(observation)) return observation;
    const diff = (batches.find(({ paths }) => paths.includes(path)) ?? batches[0])?.diff ?? '';
    const answer = await ask(context, seat, 'crossExamine', {
      ...sections,
      diff,
      finding: describe(observation, witness),
    });
    const stands = answer.legitimate && answer.unintended;
    const outcome = stands ? 'Upheld' : answer.legitimate ? 'Judged intended' : 'Judged no legitimate use';
    return {
      ...observation,
      effect: stands ? 'binding' : 'advice',
      severity: stands ? 'high' : 'low',
      message: `${observation.message} (${outcome} by ${seat.engine.name}: ${answer.reason.slice(0, MAX_REASON)})`,
      remedy: stands
        ? 'Make the witness pass, or say in the description that this result is meant.'
        : observation.remedy,
    };
  }

  const observations = await Promise.all(evidence.observations.map(examine));
  const upheld = observations.find(({ effect }) => effect === 'binding');
  const checks = evidence.checks.map((check) =>
    upheld && check.status === 'passed' ? { ...check, status: 'failed' as const, reason: upheld.message } : check,
  );
  return { ...evidence, checks, observations };
}
