import { verify } from '../../../src/verify.ts';
import { type Files, pullRequest, tempDir } from '../../support/repository.ts';
import { operator } from '../../support/run.ts';
import { POLICY } from '../../support/shop.ts';

// A shell script, so that the built-in judges have nothing to say and every finding is a model's.
const FEE = 'if [ "$1" -ge 20 ]; then echo 9; else echo 4; fi\n';
export const base = (policy = ''): Files => ({
  [POLICY]: `commands:\n  test: test "$(sh fee.sh 1)" = 4\n${policy}`,
  'fee.sh': FEE,
});
export const head: Files = { 'fee.sh': ['-ge 20', '-gt 20'] };

export function witness(body: string, path = 'witness.cjs') {
  const prelude =
    "const assert = require('assert');\nconst fee = (n) => Number(require('child_process').execSync('sh fee.sh ' + n));\n";
  return { files: [{ path, content: prelude + body }], command: `node ${path}` };
}

export const TRUE_FINDING = {
  kind: 'regression',
  severity: 'high',
  path: 'fee.sh',
  side: 'head',
  line: 3,
  quote: 'if [ "$1" -gt 20 ];',
  message: 'A parcel of 20 now pays the low fee.',
  clause: null,
  input: 'fee.sh 20',
  witness: witness('assert.equal(fee(20), 9);'),
};

export const finds = (fields = {}) => ({ review: { clauses: [], findings: [{ ...TRUE_FINDING, ...fields }] } });

export function judged(
  models,
  {
    mode = 'solo',
    policy = '',
    files = head,
    title = 'Tidy the fee script',
    repo = '',
    cacheDir = tempDir(),
    draft = false,
  } = {},
) {
  return verify(
    { repo: repo || pullRequest(base(policy), files), title },
    { operator: operator({ cacheDir }), mode, models, draft },
  );
}
