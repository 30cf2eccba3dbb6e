import * as z from 'zod';
import type { Context } from '../../context.ts';
import { ask } from '../../judges/model/ask.ts';
import { diffRoom } from '../../judges/model/briefing.ts';
import { afterFailure } from '../../judges/model/judge.ts';
import type { Seat } from '../../judges/model/panel.ts';
import { squeezed } from '../../judges/model/quotes.ts';
import { taskOf } from '../../judges/model/tasks.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { Assertion, Stated } from './assertion.ts';
import { type Account, stated } from './extract.ts';
import { admitsFailure, hasReservation, hasScope, isPast, isUnreal, QUALIFIED } from './hedges.ts';
import type { Passage } from './passages.ts';
import prompt from './prompt.md';

const proposal = z.object({
  quote: z.string().describe("The author's words, from one line"),
  kind: z.enum([
    'passes',
    'fails',
    'tests-pass',
    'added-tests-pass',
    'count',
    'fails-on-base',
    'untouched',
    'exists',
    'removed',
  ]),
  subject: z.string().nullable().describe('The command or path, as the quote spells it'),
  passed: z.number().nullable().describe('For a count: how many tests pass'),
});
type Proposal = z.infer<typeof proposal>;

const MIN_QUOTE_LENGTH = 8;
const MAX_PROPOSALS = 200;
/** The denial that "untouched" is made of. */
const ONE_DENIAL = /\b(not|never)\b|n't\b/;

/** Undefined unless the command, path or number is the author's own, and whole. */
function assertionOf({ kind, subject, passed }: Proposal, { form, namesIn, text }: Passage): Assertion | undefined {
  if (kind === 'tests-pass' || kind === 'added-tests-pass') return { kind };
  if (subject && !namesIn(form).includes(subject)) return undefined;
  const command = subject ?? '';
  if (kind === 'fails-on-base') return { kind, command };
  if (kind === 'count')
    return passed !== null && text.split(/\D+/).includes(`${passed}`) ? { kind, command, passed } : undefined;
  if (!subject) return undefined;
  return kind === 'passes' || kind === 'fails' ? { kind, command } : { kind, path: subject };
}

/** A model may misread, so whatever could fail the check must come from a sentence with no hedge in it. */
function isHedged({ kind }: Assertion, { form }: Passage): boolean {
  if (isUnreal(form) || isPast(form)) return true;
  if (kind === 'untouched')
    return hasReservation(form.replace(ONE_DENIAL, '')) || /\b(of|api|behaviou?r|other|rest|existing)\b/.test(form);
  return kind.includes('pass') && (admitsFailure(form) || hasReservation(form) || hasScope(form));
}

function accept(proposed: Proposal, accounts: Account[]): Stated[] {
  const plain = (text: string): string => squeezed(text).replaceAll('`', '');
  const quote = plain(proposed.quote);
  if (quote.length < MIN_QUOTE_LENGTH) return [];
  return accounts.flatMap(({ source, passages }) => {
    const passage = passages.find(({ text }) => plain(text).includes(quote));
    const assertion = passage && assertionOf(proposed, passage);
    if (!assertion) return [];
    return stated({ assertion, doubt: isHedged(assertion, passage) ? QUALIFIED : undefined }, passage, source);
  });
}

/** The claims that a model finds in the author's own sentences. It decides nothing about their truth. */
export async function readByModel(
  context: Context,
  seat: Seat,
  accounts: Account[],
): Promise<{ claims: Stated[]; failure?: Evidence }> {
  const sentences = accounts.flatMap(({ passages }) => passages.map(({ text }) => text)).join('\n');
  if (!sentences) return { claims: [] };
  try {
    const task = taskOf(z.object({ claims: z.array(proposal) }), prompt);
    const { claims } = await ask(context, seat, task, { statements: sentences.slice(0, diffRoom(seat.engine)) });
    return { claims: claims.slice(0, MAX_PROPOSALS).flatMap((one) => accept(one, accounts)) };
  } catch (error) {
    return { claims: [], failure: afterFailure(context, 'claims-model', error) };
  }
}
