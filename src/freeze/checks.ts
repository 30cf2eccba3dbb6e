import type { NamedCheck } from '../policy/checks.ts';
import type { Document } from './contract.ts';
import type { Frozen } from './freeze.ts';

export interface FrozenCheck extends NamedCheck {
  /** Anyone can write an issue, so its checks count as generated code. Of a private one, show only name and result. */
  origin: 'policy' | 'spec' | 'issue' | 'private';
}

export interface CheckProblem {
  /** A spec's path, or an issue's reference. */
  place: string;
  line: number;
  message: string;
}

export interface Checks {
  /** The policy's named checks, and those for this change alone. Their names differ. */
  checks: FrozenCheck[];
  /** Blocks of checks that could not be read. */
  checkProblems: CheckProblem[];
}

type Sources = Pick<Frozen, 'repo' | 'head' | 'files' | 'contract' | 'policy'>;
type Found = { checks: NamedCheck[]; problem?: CheckProblem };

async function checksIn(document: Document): Promise<Found> {
  if (!/(```|~~~)[ \t]{0,9}(ya?ml[ \t]{1,9})?pair-verify/i.test(document.text)) return { checks: [] };
  return (await import('./check-blocks.ts')).readCheckBlocks(document);
}

/** A broken spec blocks every change, so the one that does nothing but mend it has to get through. */
async function isOnlyMended({ repo, head, files }: Sources, name: string): Promise<boolean> {
  if (files.length !== 1 || files[0]?.path !== name) return false;
  return !(await checksIn({ name, text: (await repo.read(head, name)) ?? '' })).problem;
}

export async function gatherChecks(sources: Sources, privateChecks: NamedCheck[] = []): Promise<Checks> {
  const byName = new Map<string, FrozenCheck>();
  const checkProblems: CheckProblem[] = [];

  /** A later check never takes the place of an earlier one. */
  function add(checks: NamedCheck[], origin: FrozenCheck['origin'], place: string): void {
    for (const check of checks) {
      let { name } = check;
      while (byName.has(name)) name = `${name} (${place})`;
      byName.set(name, { ...check, name, origin });
    }
  }

  add(sources.policy.checks, 'policy', 'policy');
  add(privateChecks, 'private', 'private');
  const { specs, issues } = sources.contract;
  for (const document of [...specs, ...issues]) {
    const { checks, problem } = await checksIn(document);
    add(checks, issues.includes(document) ? 'issue' : 'spec', document.name);
    if (problem && !(await isOnlyMended(sources, document.name))) checkProblems.push(problem);
  }
  return { checks: [...byName.values()], checkProblems };
}
