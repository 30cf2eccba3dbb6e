import { digestOf } from '../digest.ts';
import { matcher } from '../policy/paths.ts';
import type { Policy } from '../policy/schema.ts';
import type { Commits } from './commits.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

export interface Document {
  /** A path, or an issue's reference such as `#12`. */
  name: string;
  text: string;
}

/** What the change says that it does. All of it is untrusted text, with LF line ends. */
export interface Contract {
  title: string;
  description: string;
  issues: Document[];
  /** From the base's tip, so that a change cannot rewrite its own assignment. */
  specs: Document[];
  /** The author's report file, when this change wrote or edited it. */
  report?: Document;
}

export type Statement = Partial<Pick<Contract, 'title' | 'description' | 'issues'>>;

function tidy(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .trim();
}

/** With no title given, the commit messages speak for the change. */
export async function completeStatement(dir: string, { base, head }: Commits, given: Statement): Promise<Statement> {
  if (given.title !== undefined) return given;
  const log = await git(dir, [
    'log',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    '-z',
    '--format=%B',
    `${base}..${head}`,
  ]);
  const messages = log.toString().split('\0').filter(Boolean);
  const [subject = '', ...body] = messages.join('\n').split('\n');
  // One commit of several does not speak for the whole change, as a `refactor:` title would.
  const told =
    messages.length > 1
      ? { title: `${messages.length} commits`, description: messages.join('\n') }
      : { title: subject, description: body.join('\n') };
  return { ...given, title: told.title, description: given.description ?? told.description };
}

export async function readContract(
  repo: Repository,
  commits: Commits,
  policy: Policy,
  statement: Statement,
): Promise<Contract> {
  const specPaths =
    policy.specs.length > 0 ? [...(await repo.list(commits.tip)).keys()].filter(matcher(policy.specs)) : [];
  const specs = await repo.readAll(commits.tip, specPaths);
  const name = policy.report;
  const [before, after] = name ? await Promise.all([repo.read(commits.base, name), repo.read(commits.head, name)]) : [];
  return {
    title: tidy(statement.title ?? ''),
    description: tidy(statement.description ?? ''),
    issues: (statement.issues ?? []).map((issue) => ({ name: issue.name, text: tidy(issue.text) })),
    specs: [...specs].map(([path, text]) => ({ name: path, text: tidy(text) })),
    report: name && after !== undefined && after !== before ? { name, text: tidy(after) } : undefined,
  };
}

export function contractDigest(contract: Contract): string {
  return digestOf(contract);
}
