import type { KnownWitness, Mode } from '../../report/schema.ts';
import type { Decisions } from '../../verdict/decisions.ts';
import type { Client } from '../client.ts';
import { type Reply, readConversation } from '../conversation.ts';
import type { AuthoredTarget } from '../pull-request.ts';
import { mayDecide, type RightOf } from '../rights.ts';

/** What earlier runs and commands leave in force for one commit of a pull request. */
export interface Standing extends Pick<Decisions, 'dismissals' | 'override'> {
  witnesses: KnownWitness[];
  mode?: Mode;
  askedByWriter: boolean;
}

/** An override names no commit, so it must be recorded soon. Otherwise an old one could be tied to a later push. */
export const OVERRIDE_MINUTES = 15;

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
): Promise<Pick<Standing, 'dismissals' | 'override'>> {
  const decisions: Pick<Standing, 'dismissals' | 'override'> = { dismissals: [] };
  for (const { record, at, asked } of replies) {
    const { kind } = record;
    if ((kind !== 'dismiss' && kind !== 'override') || !asked?.user || asked.user.type === 'Bot') continue;
    const { parseCommand } = await import('./parse.ts');
    const [by, command] = [asked.user.login, parseCommand(asked.body ?? '')];
    if (command?.kind !== kind || !mayDecide(kind, await rightOf(by), by === author)) continue;
    const isPrompt = Date.parse(at) - Date.parse(asked.created_at) <= OVERRIDE_MINUTES * 60_000;
    if (command.kind === 'dismiss' && command.id === record.finding) {
      decisions.dismissals.push({ id: command.id, by, reason: command.reason });
    } else if (command.kind === 'override' && record.head === head && isPrompt) {
      decisions.override = { by, reason: command.reason };
    }
  }
  return decisions;
}

export async function readStanding(client: Client, target: AuthoredTarget, rightOf: RightOf): Promise<Standing> {
  const { summary, replies } = await readConversation(client, target);
  const mode = modeAskedIn(replies, target.head);
  const isRunAsked = replies.some(({ record }) => record.kind === 'run' && record.head === target.head);
  return {
    ...(await decisionsIn(replies, target, rightOf)),
    witnesses: summary?.witnesses ?? [],
    mode,
    askedByWriter: isRunAsked || mode !== undefined,
  };
}
