import * as z from 'zod';
import type { RepositoryName } from '../client.ts';
import { checkRunSubject, openEnvelope } from '../events.ts';
import { type Command, parseCommand } from './parse.ts';

/** A person's command, not yet checked. It is plain JSON, so it can wait in a queue. */
export interface Order extends RepositoryName {
  number: number;
  by: string;
  command: Command;
  /** The id of the comment that gave it. */
  comment?: number;
  /** The commit on whose check run the button was pressed. */
  head?: string;
}

const person = z.object({ login: z.string(), type: z.string().optional() }).refine(({ type }) => type !== 'Bot');
const commentEvent = z.object({
  issue: z.object({ number: z.int(), pull_request: z.object({}) }),
  comment: z.object({ id: z.int(), body: z.string(), user: person }),
});
const buttonEvent = z.object({ sender: person, requested_action: z.object({ identifier: z.literal('run-pair') }) });

function commentOrder(repository: RepositoryName, payload: unknown): Order | undefined {
  const { data } = commentEvent.safeParse(payload);
  const command = data && parseCommand(data.comment.body);
  if (!data || !command) return undefined;
  return { ...repository, number: data.issue.number, by: data.comment.user.login, command, comment: data.comment.id };
}

function buttonOrder(repository: RepositoryName, payload: unknown): Order | undefined {
  const by = buttonEvent.safeParse(payload).data?.sender.login;
  const subject = checkRunSubject(repository, payload);
  if (!by || subject?.kind !== 'pull') return undefined;
  return { ...repository, number: subject.number, by, command: { kind: 'pair' }, head: subject.head };
}

/** The command in a person's new comment on a pull request, or their press of the "Run pair" button. */
export function commandOfEvent(name: string, payload: unknown): Order | undefined {
  const opened = openEnvelope(payload);
  if (name === 'issue_comment' && opened?.action === 'created') return commentOrder(opened.repository, payload);
  if (name === 'check_run' && opened?.action === 'requested_action') return buttonOrder(opened.repository, payload);
  return undefined;
}
