import { groupStatement } from '../freeze/merge-group.ts';
import { isApproved } from './approval.ts';
import type { Client } from './client.ts';
import type { Account } from './commands/record.ts';
import { readStanding } from './commands/standing.ts';
import { readLinkedIssues } from './linked-issues.ts';
import { readMergeGroup } from './merge-queue.ts';
import { readPullRequest } from './pull-request.ts';
import { type RightOf, rightsIn } from './rights.ts';
import type { Assignment, Judged } from './subject.ts';

type Of<Kind> = Extract<Judged, { kind: Kind }>;

async function pullAssignment(
  client: Client,
  subject: Of<'pull'>,
  rightOf: RightOf,
  account: Account,
): Promise<Assignment> {
  const { change, author, draft, keylessBecause } = await readPullRequest(client, subject);
  const target = { ...subject, author };
  const [issues, { witnesses, mode, askedByWriter, dismissals, override }] = await Promise.all([
    readLinkedIssues(client, subject, change.description ?? ''),
    readStanding(client, target, rightOf, account),
  ]);
  const decisions = { dismissals, override, isApproved: () => isApproved(client, target, rightOf) };
  return {
    change: { ...change, issues, witnesses },
    options: { ...(mode && { mode }), draft, decisions },
    keylessBecause,
    askedByWriter,
  };
}

async function groupAssignment(
  client: Client,
  subject: Of<'group'>,
  rightOf: RightOf,
  account: Account,
): Promise<Assignment> {
  const { tip, pulls } = await readMergeGroup(client, subject);
  const members = await Promise.all(
    pulls.map(async (pull) => {
      const issues = await readLinkedIssues(client, subject, pull.description);
      const statement = { title: pull.title, description: pull.description, issues };
      return { statement, ...(await readStanding(client, pull, rightOf, account)) };
    }),
  );
  const statement = groupStatement(members.map((member) => member.statement));
  // Two members may close one issue, whose checks must not come twice.
  const issues = [...new Map(statement.issues?.map((issue) => [issue.name + issue.text, issue])).values()];
  const witnesses = members.flatMap((member) => member.witnesses);

  // Each member that needed an approval had one when it was queued. Those that excuse nothing need none.
  async function isAnyApproved(): Promise<boolean> {
    for (const pull of pulls) if (await isApproved(client, pull, rightOf)) return true;
    return false;
  }
  const decisions = {
    dismissals: members.flatMap((member) => member.dismissals),
    // A pull request behind an overridden one does not get through on that override.
    override: members.at(-1)?.override,
    isApproved: isAnyApproved,
  };
  return {
    change: { ...statement, issues, head: subject.head, base: tip, witnesses, queued: members.length },
    options: { decisions },
    askedByWriter: false,
  };
}

/** Reads what GitHub says now, because the payload of a re-run is as old as the first run. It writes nothing. */
export function readAssignment(client: Client, subject: Judged, account: Account = 'shared'): Promise<Assignment> {
  const rightOf = rightsIn(client, subject);
  return subject.kind === 'pull'
    ? pullAssignment(client, subject, rightOf, account)
    : groupAssignment(client, subject, rightOf, account);
}
