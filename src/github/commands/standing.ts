import type { KnownWitness, Mode } from '../../report/schema.ts';
import type { Decisions } from '../../verdict/decisions.ts';
import type { Client } from '../client.ts';
import { type Reply, readConversation } from '../conversation.ts';
import type { AuthoredTarget } from '../pull-request.ts';
import { mayDecide, type RightOf } from '../rights.ts';
import type { Account } from './record.ts';

/** What earlier runs and commands leave in force for one commit of a pull request. */
export interface Standing extends Pick<Decisions, 'dismissals' | 'override'> {
  witnesses: KnownWitness[];
  mode?: Mode;
  askedByWriter: boolean;
}

/** `compare` judges as `gated` does, so it must not replace `pair`. */
export function modeAskedIn(replies: Reply[], head: string): Mode | undefined {
  const modes = ['pair', 'compare'] as const;
  return modes.find((mode) => replies.some(({ record }) => record.kind === mode && record.head === head));
}

/** A pull request's own workflow can post as our bot, so a record only points to the words of a person. */
async function decisionsIn(
  replies: Reply[],
  { head, author }: AuthoredTarget,
  rightOf: RightOf,
  account: Account,
): Promise<Pick<Standing, 'dismissals' | 'override'>> {
  const decisions: Pick<Standing, 'dismissals' | 'override'> = { dismissals: [] };
  for (const { record, asked } of replies) {
    const { kind } = record;
    if ((kind !== 'dismiss' && kind !== 'override') || !asked?.user || asked.user.type === 'Bot') continue;
    const { parseCommand } = await import('./parse.ts');
    const [by, command] = [asked.user.login, parseCommand(asked.body ?? '')];
    if (command?.kind !== kind || !mayDecide(kind, await rightOf(by), by === author)) continue;
    const recordedFor = account === 'own' ? record.head : undefined;
    if (command.kind === 'dismiss' && command.id === record.finding) {
      decisions.dismissals.push({ id: command.id, by, reason: command.reason });
    } else if (command.kind === 'override' && (command.commit ?? recordedFor) === head) {
      decisions.override = { by, reason: command.reason };
    }
  }
  return decisions;
}

export async function readStanding(
  client: Client,
  target: AuthoredTarget,
  rightOf: RightOf,
  account: Account,
): Promise<Standing> {
  const { summary, replies } = await readConversation(client, target);
  const mode = modeAskedIn(replies, target.head);
  const isRunAsked = replies.some(({ record }) => record.kind === 'run' && record.head === target.head);
  return {
    ...(await decisionsIn(replies, target, rightOf, account)),
    witnesses: summary?.witnesses ?? [],
    mode,
    askedByWriter: isRunAsked || mode !== undefined,
  };
}
