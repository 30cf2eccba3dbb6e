import type { Context } from '../../context.ts';
import { type Answer, launchOf, type Result, witnessOf } from '../../driver/plan.ts';
import type { App } from '../../freeze/app.ts';
import { clip } from '../../report/plain-text.ts';
import { checked, type Evidence, type Observation, skipped } from '../../verdict/evidence.ts';
import { drive, remembered } from './drive.ts';
import { isSameAnswer } from './same-answer.ts';

const ID = 'app-requests';
const REQUEST_SECONDS = 30;
const SHOWN = 1200;
const LEAD = 200;

/** Both answers, from a little before the place where long bodies part. */
function bothAnswers(base: Answer, head: Answer): string {
  let parting = 0;
  while (parting < base.body.length && base.body[parting] === head.body[parting]) parting++;
  const from = parting > SHOWN - LEAD ? parting - LEAD : 0;
  const show = ({ status, type, location, body }: Answer): string => {
    const heading = [status || 'no answer', type, location].filter(Boolean).join(' ');
    return `${heading}\n${from > 0 ? '…' : ''}${clip(body.slice(from), SHOWN)}`;
  };
  return `base: ${show(base)}\n\nhead: ${show(head)}`;
}

/** Sends the listed requests to both sides. A difference is not yet a bug, so each is advice. */
export async function compareRequests(context: Context, app: App): Promise<Evidence> {
  const { base, head } = context.frozen;
  const witness = witnessOf({ app: launchOf(app), requests: app.requests, timeout: REQUEST_SECONDS });
  // The head runs between the base's two runs, so a clock that moved for it has moved for them too.
  async function record(): Promise<Result[]> {
    context.progress('replaying requests against the base and the head');
    const results: Result[] = [];
    for (const commit of [base, head, base]) {
      results.push(await drive(context, { commit, witness, app, own: true }));
      if (results.at(-1)?.failure) break;
    }
    return results;
  }
  const isWhole = (results: Result[]): boolean => results.every(({ failure }) => !failure);
  const results = await remembered(context, [base, head, app], record, isWhole);
  if (!isWhole(results)) return skipped(ID, `the app did not start on the ${results.length === 2 ? 'head' : 'base'}`);
  const differences = app.requests.flatMap(({ request }, n): Observation[] => {
    const [before, after, again] = results.map(({ answers }) => answers[n]) as [Answer, Answer, Answer];
    if (isSameAnswer(before, again, after)) return [];
    const message = `${request} gets another answer on the head than on the base.`;
    const output = bothAnswers(before, after);
    return [{ rule: 'answer-changed', key: `${n} ${request}`, effect: 'advice', message, output }];
  });
  return checked(ID, differences, `${differences.length} of ${app.requests.length} answers differ`);
}
