import { code } from '../../report/markdown-text.ts';
import type { Client } from '../client.ts';
import { type Conversation, readConversation, unedited } from '../conversation.ts';
import { whyKeyless } from '../pull-request.ts';
import { rightsIn } from '../rights.ts';
import type { Judged } from '../subject.ts';
import { writeOnce } from '../write-once.ts';
import type { Order } from './order.ts';
import { type Account, type CommandRecord, writeRecord } from './record.ts';
import { ruleOn } from './ruling.ts';

function recordOf({ comment, head }: Order, { replies }: Conversation): CommandRecord | undefined {
  const records = replies.map(({ record }) => record);
  return records.find((record) =>
    comment ? record.comment === comment : record.kind === 'pair' && record.head === head,
  );
}

/** A stranger is told once, so that they cannot spend the repository's rate limit. */
function wasTurnedAway({ by }: Order, { replies }: Conversation): boolean {
  return replies.some(({ record, asked }) => record.kind === 'stranger' && asked?.user?.login === by);
}

/** The reply says all that matters, so a reaction that fails stops nothing. */
async function acknowledge(client: Client, { owner, repo, comment }: Order): Promise<void> {
  if (!comment) return;
  const reaction = { owner, repo, comment_id: comment, content: 'eyes', request: { retries: 0 } } as const;
  await client.rest.reactions.createForIssueComment(reaction).catch(() => {});
}

async function reply(client: Client, order: Order, record: CommandRecord, text: string): Promise<void> {
  const { owner, repo, number, by } = order;
  const body = `${writeRecord(record)}\n\nTo ${code(by)}:${text.includes('\n') ? '\n\n' : ' '}${text}`;
  await writeOnce<unknown>(
    (unretried) => client.rest.issues.createComment({ ...unretried, owner, repo, issue_number: number, body }),
    async () => {
      const { comments } = await readConversation(client, order);
      return comments.find((comment) => comment.body === body);
    },
  );
}

/**
 * Checks the person's rights, reacts, and replies with a record that later runs read. It gives the subject that
 * should now run. A repeat writes no second reply, and gives the subject again while that commit is the newest.
 */
export async function obey(client: Client, order: Order, account: Account = 'shared'): Promise<Judged | undefined> {
  const { owner, repo, number, by, comment } = order;
  const right = await rightsIn(client, order)(by);
  if (right !== 'none') await acknowledge(client, order);
  const [{ data: pull }, conversation] = await Promise.all([
    client.rest.pulls.get({ owner, repo, pull_number: number }),
    readConversation(client, order),
  ]);
  const [head, isOpen] = [pull.head.sha, pull.state !== 'closed'];
  const asked = conversation.comments.find(({ id }) => id === comment);
  const isWithdrawn = comment !== undefined && !asked;
  if (isWithdrawn || (right === 'none' && (!asked || wasTurnedAway(order, conversation)))) return undefined;

  let record = recordOf(order, conversation);
  if (!record) {
    const given = asked && { at: asked.created_at, isEdited: !(await unedited(client, [asked])).has(asked) };
    const [isAuthor, isKeyless] = [by === pull.user?.login, whyKeyless(pull) !== undefined];
    const { text, ...ruling } = ruleOn(order, {
      ...conversation,
      account,
      right,
      isAuthor,
      isOpen,
      isKeyless,
      head,
      given,
    });
    record = { ...ruling, head, comment };
    await reply(client, order, record, text);
  }
  const runs = record.kind !== 'answer' && record.kind !== 'stranger' && record.head === head && isOpen;
  return runs ? { owner, repo, kind: 'pull', number, head } : undefined;
}
