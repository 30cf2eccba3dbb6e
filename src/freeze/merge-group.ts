import type { Statement } from './contract.ts';

/** The name of each pull request's own text among a group's documents. */
export const MEMBER = 'a pull request of the group';

/** One statement for the pull requests of a merge group. Any of them may declare a break; none speaks for the rest. */
export function groupStatement(members: Statement[]): Statement {
  const [only] = members;
  if (only && members.length === 1) return only;
  const texts = members.map(({ title = '', description = '' }) => `${title}\n\n${description}`);
  return {
    title: `${members.length} pull requests`,
    description: texts.join('\n\n'),
    // Each is also read alone, so that an unclosed code fence in one cannot swallow what the next declares.
    issues: [...texts.map((text) => ({ name: MEMBER, text })), ...members.flatMap(({ issues = [] }) => issues)],
  };
}
