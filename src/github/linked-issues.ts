import { WrongCall } from '../errors.ts';
import type { Document } from '../freeze/contract.ts';
import type { Client, RepositoryName } from './client.ts';

const MAX_ISSUES = 100;
const KEYWORD = String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]{1,9}`;
const NAME = String.raw`[\w.-]{1,100}/[\w.-]{1,100}`;
const REFERENCE = String.raw`(?:(${NAME})?#|GH-|https?://[^\s/]{1,255}/(${NAME})/issues/)([1-9]\d{0,8})\b`;
const CLOSING = new RegExp(KEYWORD + REFERENCE, 'gi');

type Issues = Record<string, { title: string; body: string } | null>;

interface Answer {
  data?: { repository: Issues | null };
  errors?: { type?: string }[];
}

/**
 * The issues of this repository that a description says it closes. GitHub's own list is empty unless the base is the
 * default branch, and changes with no event. Another repository's text could be private, and reports quote the contract.
 */
export async function closedIssues(description: string, { owner, repo }: RepositoryName): Promise<number[]> {
  if (!/#\d|GH-\d|\/issues\/\d/i.test(description)) return [];
  const { ownStatements } = await import('../freeze/own-statements.ts');
  const prose = ownStatements(description).map(({ text }) => text.replace(/`[^`]*`/g, '`'));
  const here = `${owner}/${repo}`.toLowerCase();
  const numbers = [...prose.join('\n').matchAll(CLOSING)]
    .filter(([, named, linked]) => (named ?? linked ?? here).toLowerCase() === here)
    .map((match) => Number(match[3]));
  return [...new Set(numbers)];
}

async function fetchIssues(client: Client, { owner, repo }: RepositoryName, numbers: number[]): Promise<Issues> {
  const fields = numbers.map((number) => `issue${number}: issue(number: ${number}) { title body }`).join(' ');
  const query = `query LinkedIssues($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields} } }`;
  try {
    return (await client.graphql<{ repository: Issues }>(query, { owner, repo })).repository;
  } catch (error) {
    const { data, errors } = error as Answer;
    // A mistyped number, or a pull request's, links nothing. An issue that cannot be read may hold checks.
    if (data?.repository && errors?.every(({ type }) => type === 'NOT_FOUND')) return data.repository;
    if (!errors?.some(({ type }) => type === 'FORBIDDEN')) throw error;
    throw new WrongCall('The description closes an issue that the token cannot read. Give it "issues: read".');
  }
}

/** In one request, however many the description closes. */
export async function readLinkedIssues(
  client: Client,
  repository: RepositoryName,
  description: string,
): Promise<Document[]> {
  const numbers = await closedIssues(description, repository);
  if (numbers.length === 0) return [];
  if (numbers.length > MAX_ISSUES) {
    throw new WrongCall(`The description closes ${numbers.length} issues. A contract can hold ${MAX_ISSUES}.`);
  }
  const issues = await fetchIssues(client, repository, numbers);
  return numbers.flatMap((number) => {
    const issue = issues[`issue${number}`];
    return issue ? [{ name: `#${number}`, text: `${issue.title}\n\n${issue.body}` }] : [];
  });
}
