import type { Commits } from '../freeze/commits.ts';
import type { Repository } from '../freeze/repository.ts';
import { type ParsedPolicy, type PolicyProblem, parsePolicy } from './parse.ts';
import { type Policy, policySchema } from './schema.ts';

export const POLICY_PATH = '.github/pair-verify.yml';

export interface AppliedPolicy {
  policy: Policy;
  /** `repaired`: the base's copy is broken, and the change does nothing but mend it. */
  policySource: 'defaults' | 'base' | 'repaired';
  /** A broken copy. One on the base's tip leaves `policy` at its defaults, and nothing may be judged by it. */
  policyProblem?: PolicyProblem & { path: string; side: 'tip' | 'head' };
}

/** Any letter case and either YAML extension: a policy that was silently not found would enforce nothing. */
export function isPolicyPath(path: string): boolean {
  return /^\.github\/pair-verify\.ya?ml$/i.test(path);
}

async function policyAt(repo: Repository, commit: string): Promise<ParsedPolicy & { path: string; text?: string }> {
  const [path, twin] = [...(await repo.list(commit)).keys()].filter(isPolicyPath);
  if (!path) return { path: POLICY_PATH, policy: policySchema.parse({}) };
  const text = await repo.read(commit, path);
  if (twin) return { path, text: twin, problem: { line: 1, message: `${twin} exists too. Keep only ${POLICY_PATH}.` } };
  if (text === undefined) return { path, text: '', problem: { line: 1, message: 'it is not a regular text file.' } };
  return { path, text, ...parsePolicy(text) };
}

async function changesOnlyThePolicy(repo: Repository, { base, head }: Commits): Promise<boolean> {
  const [before, after] = await Promise.all([repo.list(base), repo.list(head)]);
  const paths = [...before.keys(), ...after.keys()];
  return paths.every((path) => isPolicyPath(path) || before.get(path)?.oid === after.get(path)?.oid);
}

/** The policy of the base branch's tip applies, so a change cannot loosen the rules that judge it. */
export async function loadPolicy(repo: Repository, commits: Commits): Promise<AppliedPolicy> {
  const at = (commit: string): ReturnType<typeof policyAt> => policyAt(repo, commit);
  const [tip, base, head] = await Promise.all([at(commits.tip), at(commits.base), at(commits.head)]);
  const edited = head.text !== base.text;
  if (tip.problem) {
    const policy = policySchema.parse({});
    if (edited && head.policy && (await changesOnlyThePolicy(repo, commits)))
      return { policy, policySource: 'repaired' };
    return { policy, policySource: 'base', policyProblem: { ...tip.problem, path: tip.path, side: 'tip' } };
  }
  return {
    policy: tip.policy,
    policySource: tip.text === undefined ? 'defaults' : 'base',
    policyProblem: edited && head.problem ? { ...head.problem, path: head.path, side: 'head' } : undefined,
  };
}
