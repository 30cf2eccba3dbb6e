import { code } from '../../report/markdown-text.ts';
import { isDismissible } from '../../verdict/decisions.ts';
import type { Conversation } from '../conversation.ts';
import { mayDecide, type Right } from '../rights.ts';
import type { Order } from './order.ts';
import type { Account, CommandRecord } from './record.ts';
import { modeAskedIn } from './standing.ts';

/** All that the answer to a command depends on. */
export interface Situation extends Conversation {
  account: Account;
  right: Right;
  isAuthor: boolean;
  isOpen: boolean;
  /** Its workflow's token cannot post, so its reports may never reach the comments. */
  isKeyless: boolean;
  head: string;
  /** When the command was written, and whether that comment has been edited since. */
  given?: { at: string; isEdited: boolean };
}

export interface Ruling extends Pick<CommandRecord, 'kind' | 'finding'> {
  text: string;
}

const HELP = `| Command | What it does |
|---|---|
| \`/verify\` | Verifies the newest commit again |
| \`/verify pair\` | Runs the pair on that commit, risky or not |
| \`/verify compare\` | Runs solo and pair from cold, and compares them |
| \`/verify dismiss <id> <reason>\` | Stops one finding from binding, on later pushes too. On your own change, only if you are an admin |
| \`/verify override <reason>\` | Passes one BLOCKED commit. For admins. With the Action, put the commit's full id before the reason |

Commands need write permission, and must open a line of a new comment.`;
const LISTED_IDS = 10;
const OVERRIDE_WAIT_MS = 10 * 60_000;

function answer(text: string): Ruling {
  return { kind: 'answer', text };
}

function short(commit: string): string {
  return commit.slice(0, 7);
}

function dismissal(id: string, { right, isAuthor, isKeyless, summary }: Situation): Ruling {
  if (!mayDecide('dismiss', right, isAuthor)) {
    return answer('Only an admin can dismiss a finding on their own change. Ask another writer.');
  }
  const text = `Finding ${code(id)} is dismissed, on later pushes and in the merge queue too. Verifying again.`;
  const accepted: Ruling = { kind: 'dismiss', finding: id, text };
  if (!summary && isKeyless) return { ...accepted, text: `${text} No report is posted here to check the id against.` };
  if (!summary) return answer('There is no report yet, so there is no finding to dismiss. Wait for the report.');
  const finding = summary.findings.find((one) => one.id === id);
  if (!finding) {
    const ids = summary.findings.filter(isDismissible).map((one) => code(one.id));
    const remedy =
      ids.length > 0 ? `Its first ids are ${ids.slice(0, LISTED_IDS).join(', ')}.` : 'It has none to dismiss.';
    return answer(`The report on ${short(summary.head)} has no finding ${code(id)}. ${remedy}`);
  }
  if (isDismissible(finding)) return accepted;
  return answer(
    finding.unverified
      ? `${code(id)} says what could not be verified, which is no fault to dismiss. Mend its cause, or ask an admin for \`/verify override <reason>\`.`
      : `${code(id)} cannot be dismissed. Ask a writer other than the author for an approving review.`,
  );
}

/** Only the admin's own words can tie an override to a commit, unless nobody else can write our record. */
function tiedToHead(named: string | undefined, { account, head }: Situation): Ruling {
  const commit = short(head);
  if (named === head || (!named && account === 'own')) {
    const text = `If ${commit} is still BLOCKED and has no binding finding, it now passes. A new push ends the override. Verifying again.`;
    return { kind: 'override', text };
  }
  const problem = named ? `${short(named)} is not the newest commit.` : 'An override must name its commit in full.';
  return answer(`${problem} If ${commit} is the one that you mean, write \`/verify override ${head} <reason>\`.`);
}

function override(named: string | undefined, situation: Situation): Ruling {
  const { right, isAuthor, isKeyless, summary, head, given } = situation;
  if (!mayDecide('override', right, isAuthor)) return answer('Only an admin can override. Ask one.');
  const commit = short(head);
  if (!given || Date.now() - Date.parse(given.at) > OVERRIDE_WAIT_MS) {
    return answer('This override arrived too late to be sure which commit it means. Write it again.');
  }
  // With no report, nothing shows which commit the admin saw, whoever keeps the record.
  if (!summary && isKeyless) return tiedToHead(named, { ...situation, account: 'shared' });
  if (summary?.head !== head)
    return answer(`${commit} has no verdict yet. Wait for it, or ask for one with \`/verify\`.`);
  if (summary.verdict !== 'BLOCKED') {
    const remedy = summary.verdict === 'NEEDS_WORK' ? 'Mend or dismiss its findings.' : 'It already passes.';
    return answer(`${commit} is ${summary.verdict}, and only a BLOCKED commit can be overridden. ${remedy}`);
  }
  if (summary.at > given.at) return answer('The report changed after you wrote this. Read it, and override again.');
  return tiedToHead(named, situation);
}

/** Whether a command is carried out, and what its author is told. */
export function ruleOn({ command, head: pressedOn }: Order, situation: Situation): Ruling {
  const { right, isOpen, head, given, replies } = situation;
  const commit = short(head);
  if (right === 'none') return { kind: 'stranger', text: 'Commands need write permission here. Ask a maintainer.' };
  if (command.kind === 'help') return answer(HELP);
  if (command.kind === 'mistake') return answer(command.problem);
  if (!isOpen) return answer('This pull request is closed. Commands work on open ones.');
  if (given?.isEdited) return answer('An edited comment gives no command. Write it in a new one.');
  if (pressedOn && pressedOn !== head)
    return answer(`That check is of an older commit. Use \`/verify pair\` for ${commit}.`);
  if (command.kind === 'dismiss') return dismissal(command.id, situation);
  if (command.kind === 'override') return override(command.commit, situation);
  if (command.kind === 'compare' && modeAskedIn(replies, head) === 'pair') {
    return answer(
      `The pair was asked for on ${commit}, and a comparison could judge it less strictly. Compare the next commit.`,
    );
  }
  const doing = { run: 'Verifying', pair: 'Running the pair on', compare: 'Comparing solo and pair on' };
  return { kind: command.kind, text: `${doing[command.kind]} ${commit}.` };
}
