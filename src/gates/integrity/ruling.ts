import type { ChangedFile } from '../../freeze/diff.ts';
import { keepsBehaviour } from '../../freeze/intent.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { Case } from './cases.ts';
import { failsByAssertion, goneNames } from './failures.ts';
import { isRemoved } from './fates.ts';
import {
  brokenPromises,
  changedExpectations,
  faultyReplacements,
  hiddenRegressions,
  lostCoverage,
  retiredTests,
  unretired,
} from './findings.ts';
import { declaredReasons, showsNewBehaviour } from './intent.ts';
import type { Setting, Trial } from './old-tests.ts';
import { retiringDocuments } from './retirement/documents.ts';
import { entriesOf } from './retirement/entries.ts';
import { type Retirement, retirementsOf } from './retirement/retirements.ts';
import { editedLines } from './touched.ts';

export interface Hearing {
  trials: Trial[];
  /** The head's tests. */
  after: Case[];
  altered: Map<string, ChangedFile[]>;
  /** Those of the given failures that are proven, and that no other gate reports. */
  prove(trials: Trial[]): Promise<Set<Trial>>;
}

async function retiredByName<Lost extends Case>(
  { context: { frozen } }: Setting,
  lost: Lost[],
  after: Case[],
): Promise<Map<Lost, Retirement>> {
  if (lost.length === 0) return new Map();
  const entries = (await retiringDocuments(frozen)).flatMap(entriesOf);
  return retirementsOf(entries, lost, after, [...(await frozen.repo.list(frozen.head)).keys()]);
}

/** Weighs what became of each old test against what the change says of itself. */
export async function rule(setting: Setting, { trials, after, altered, prove }: Hearing): Promise<Evidence> {
  const { contract, policy } = setting.context.frozen;
  const lost = trials.filter(({ loss }) => loss);
  const retired = await retiredByName(setting, lost, after);
  const declared = declaredReasons(contract, setting.sources);
  const reasons = new Map<Trial, string>();
  for (const trial of lost) {
    const reason = retired.get(trial)?.text ?? (trial.outcome === 'passes' ? undefined : declared(trial));
    if (reason) reasons.set(trial, reason);
  }

  const gone = goneNames(setting.touched.code);
  const lostLines = (trial: Trial): string[] =>
    (altered.get(trial.file) ?? []).flatMap((file) => editedLines(file, 'removed'));
  const changed = trials.filter(({ loss, outcome }) => !loss && outcome === 'fails');
  const failing = lost.filter(({ outcome }) => outcome === 'fails');
  const hiding = failing.filter((trial) => !reasons.has(trial));
  const contradicting = keepsBehaviour(contract)
    ? [
        ...failing.filter((trial) => reasons.has(trial)),
        ...changed.filter((trial) => showsNewBehaviour(trial, gone, lostLines(trial))),
      ]
    : [];
  const proven = await prove([...hiding, ...contradicting]);

  const unexcused = lost.filter((trial) => !reasons.has(trial) && !proven.has(trial));
  const mustRetire = (trial: Trial): boolean =>
    policy.tests.requireRetirement && isRemoved(trial) && !retired.has(trial) && !proven.has(trial);
  return {
    checks: [],
    observations: [
      ...hiddenRegressions(hiding.filter((trial) => proven.has(trial))),
      ...brokenPromises(contradicting.filter((trial) => proven.has(trial))),
      ...faultyReplacements(retired),
      ...unretired(lost.filter(mustRetire)),
      ...lostCoverage(unexcused.filter((trial) => !mustRetire(trial))),
    ],
    disclosures: [
      ...retiredTests(reasons),
      ...changedExpectations(changed.filter(({ failure }) => failsByAssertion(failure?.message))),
    ],
  };
}
