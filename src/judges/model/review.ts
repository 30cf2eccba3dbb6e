import pLimit from 'p-limit';
import type { Context } from '../../context.ts';
import { isDocs } from '../../freeze/file-kinds.ts';
import type { Clause } from '../../report/schema.ts';
import { checked, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import type { Allegation } from './answers.ts';
import { ask } from './ask.ts';
import type { Reading } from './batches.ts';
import type { Sections } from './briefing.ts';
import { materialFor } from './material.ts';
import { recall } from './memory.ts';
import type { Seat } from './panel.ts';
import { lineOnHead, locate, squeezed } from './quotes.ts';
import { TASKS } from './tasks.ts';
import { type Trial, tryWitness } from './trial.ts';

interface Tried {
  allegation: Allegation;
  trial: Trial;
}

const CONVERSATIONS_AT_ONCE = 4;
const TRIALS_AT_ONCE = 2;
const MAX_FINDINGS_A_BATCH = 10;
const MAX_TEXT = 600;
/** Where batches disagree about a clause, the one that saw more wins. */
const CLAUSE_ORDER: Clause['status'][] = ['not checked', 'met', 'unmet'];

function isReproduced({ trial }: Tried): boolean {
  return 'witness' in trial;
}

function identity({ path, quote }: Allegation): string {
  return `${path}\n${squeezed(quote)}`;
}

/** Every finding starts as advice. One that has a witness may be made binding by its cross-examination. */
function toObservation({ frozen }: Context, { allegation, trial }: Tried): Observation {
  const { kind, severity, path, quote, clause } = allegation;
  const promise =
    kind === 'broken-promise' && 'witness' in trial ? ` The contract says: "${clause?.slice(0, MAX_TEXT)}"` : '';
  const message = allegation.message.slice(0, MAX_TEXT) + promise;
  const stated = {
    rule: `model-${kind}`,
    key: squeezed(quote),
    effect: 'advice',
    severity,
    path,
    line: lineOnHead(frozen, allegation),
  } as const;
  return 'witness' in trial
    ? { ...stated, ...trial, message }
    : { ...stated, message: `${message} (Not reproduced: ${trial.doubt}.)` };
}

function mergeClauses(clauses: Clause[]): Clause[] {
  const rank = ({ status }: Clause): number => CLAUSE_ORDER.indexOf(status);
  const best = new Map<string, Clause>();
  for (const clause of clauses)
    if (rank(clause) >= rank(best.get(clause.text) ?? clause)) best.set(clause.text, clause);
  return [...best.values()];
}

/** Nothing is cut silently, and source that no model read rules out a plain PASS. */
function coverage(
  { record }: Seat,
  { skipped: passedOver }: Reading,
  unread: string[],
): Pick<Evidence, 'observations' | 'notes'> {
  const reasons = [...new Set(passedOver.map(({ because }) => because))];
  const notes = reasons.map(
    (reason) =>
      `No model read these files (${reason}): ${passedOver
        .filter(({ because }) => because === reason)
        .map(({ path }) => path)
        .join(', ')}.`,
  );
  if (unread.length > 0) notes.push(`The ${record.seat} model did not read all of: ${unread.join(', ')}.`);
  const source = unread.filter((path) => !isDocs(path));
  const message = `The ${record.seat} model did not read all of the change: ${source.length} source files, such as ${source[0]}, were past its context or the spending cap.`;
  const remedy = 'Split the change, or raise the spending cap.';
  return {
    notes,
    observations:
      source.length > 0 ? [{ rule: 'source-unread', key: record.seat, effect: 'advice', message, remedy }] : [],
  };
}

/** One seat reads the change and has its findings tried. It sees nothing of any other judge's work. */
export async function review(context: Context, seat: Seat, role = seat.record.seat): Promise<Evidence> {
  const { frozen } = context;
  const { record, engine } = seat;
  const task: typeof TASKS.pair = TASKS[role];
  const id = `${record.seat}-model`;
  const [{ reading, ...given }, memory] = await Promise.all([materialFor(frozen, seat), recall(context, seat)]);
  const [conversation, sandbox] = [pLimit(CONVERSATIONS_AT_ONCE), pLimit(TRIALS_AT_ONCE)];
  const tryOnce = async (allegation: Allegation): Promise<Tried> => ({
    allegation,
    trial: await sandbox(tryWitness, context, allegation),
  });

  async function tryWithRepair(allegation: Allegation, sections: Sections): Promise<Tried> {
    const first = await tryOnce(allegation);
    const runs = 'doubt' in first.trial && first.trial.repair;
    if (!runs || seat.isSpent()) return first;
    const { witness } = await ask(context, seat, TASKS.repair, {
      ...sections,
      finding: JSON.stringify(allegation, null, 2),
      runs,
    });
    return witness ? tryOnce({ ...allegation, witness }) : first;
  }

  async function read(diff: string): Promise<{ tried: Tried[]; clauses: Clause[] } | undefined> {
    const sections = { ...given.sections, diff };
    const answer = await conversation(() => (seat.isSpent() ? undefined : ask(context, seat, task, sections)));
    if (!answer) return undefined;
    const stated = await Promise.all(
      answer.findings.slice(0, MAX_FINDINGS_A_BATCH).map((finding) => locate(frozen, finding)),
    );
    const located = stated.filter((finding) => finding !== undefined);
    record.dropped += answer.findings.length - located.length;
    const tried = await Promise.all(located.map((finding) => tryWithRepair(finding, sections)));
    return { tried, clauses: 'clauses' in answer ? (answer.clauses as Clause[]) : [] };
  }

  context.progress(`the ${record.seat} model (${engine.name}) is reading`);
  const [results, earlier] = await Promise.all([
    Promise.all(reading.batches.map(({ diff }) => read(diff))),
    Promise.all(memory.earlier.map(tryOnce)),
  ]);
  // A fault that is reproduced is always shown. Mere opinions about code that an earlier push had are not raised anew.
  const fresh = results
    .flatMap((result) => result?.tried ?? [])
    .filter((one) => isReproduced(one) || !memory.isUntouched(one.allegation));
  const standing = earlier.filter((one) => isReproduced(one) || !one.allegation.witness);
  const ranked = [...standing, ...fresh].sort((a, b) => Number(isReproduced(b)) - Number(isReproduced(a)));
  const kept = ranked.filter(
    (one, n) => ranked.findIndex((other) => identity(other.allegation) === identity(one.allegation)) === n,
  );
  await memory.store(kept.map((one) => (isReproduced(one) ? one.allegation : { ...one.allegation, witness: null })));

  const unread = [
    ...new Set([...reading.unread, ...reading.batches.flatMap(({ paths }, n) => (results[n] ? [] : paths))]),
  ];
  const { observations, notes = [] } = coverage(seat, reading, unread);
  const found = [...kept.map((one) => toObservation(context, one)), ...observations];
  const { checks } = results.some(Boolean)
    ? checked(id, [], `${engine.name} reproduced no fault that binds`)
    : skipped(id, 'it read no file');
  return {
    checks,
    observations: found,
    notes: [...given.notes, ...notes],
    clauses: mergeClauses(results.flatMap((result) => result?.clauses ?? [])),
  };
}
