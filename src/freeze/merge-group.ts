import type { Statement } from './contract.ts';

/** One statement for the pull requests of a merge group. Any of them may declare a break; none speaks for the rest. */
export function groupStatement(members: Statement[]): Statement {
  const [only] = members;
  if (only && members.length === 1) return only;
  return {
    title: `${members.length} pull requests`,
    description: members.map(({ title = '', description = '' }) => `${title}\n\n${description}`).join('\n\n'),
    issues: members.flatMap(({ issues = [] }) => issues),
  };
}
