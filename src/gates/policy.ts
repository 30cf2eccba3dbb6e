import { Unverifiable } from '../errors.ts';
import type { Frozen } from '../freeze/freeze.ts';
import { isPolicyPath } from '../policy/load.ts';
import type { Disclosure } from '../report/schema.ts';
import { checked, type Evidence, errored, type Observation } from '../verdict/evidence.ts';

const APPLIED = {
  defaults: 'the base has no policy file, so the defaults apply',
  base: "the policy of the base branch's tip applies",
  repaired: "the change only repairs the base's broken policy",
};

function editsToTheRules({ files, policySource }: Frozen): Disclosure[] {
  return files.flatMap(({ path, basePath }): Disclosure[] => {
    if (isPolicyPath(path) || isPolicyPath(basePath)) {
      return [
        { kind: 'rules-edited', path, message: `The change edits the policy. For this run, ${APPLIED[policySource]}.` },
      ];
    }
    const workflow = [path, basePath].some((name) => name.startsWith('.github/workflows/'));
    return workflow ? [{ kind: 'rules-edited', path, message: `The change edits the workflow ${path}.` }] : [];
  });
}

/** Says which policy applied, and holds the change to leaving a valid one. */
export function policyGate(frozen: Frozen): Evidence {
  const problem = frozen.policyProblem;
  const disclosures = editsToTheRules(frozen);
  if (!problem) return { ...checked('policy', [], APPLIED[frozen.policySource]), disclosures };
  const { path, line, side } = problem;
  const detail = `${path}, line ${line}: ${problem.message}`;
  if (side === 'tip') {
    const remedy = 'Merge a pull request that repairs this file and changes nothing else; it will pass.';
    return {
      ...errored('policy', new Unverifiable('policy-invalid', `the base's policy is broken. ${detail}`, remedy)),
      disclosures,
    };
  }
  const message = `The change breaks the policy. ${detail}`;
  const observation: Observation = { rule: 'policy-invalid', key: 'head', effect: 'binding', path, line, message };
  return { ...checked('policy', [observation], ''), disclosures };
}
