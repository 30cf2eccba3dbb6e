import { audit } from '../../../src/gates/claims/audit.ts';
import { checkPasses } from '../../../src/gates/claims/check-runs.ts';
import { verify } from '../../../src/verify.ts';
import { manifest, pullRequest } from '../../support/repository.ts';
import { operator, withContext } from '../../support/run.ts';
import { scriptedJudge } from '../../support/scripted-judge.ts';
import { brief, keepPrice, POLICY, scripts, shop, testFile, verifyShop } from '../../support/shop.ts';

const runTests = 'node --test test/*.test.js';
const redTest = { 'test/old.test.js': testFile({ 'was always red': 'assert.equal(price(1), 0);' }) };

function statuses(report) {
  return report.claims.map(({ status }) => status);
}

function claimFindings(report) {
  return report.findings
    .filter(({ rule }) => rule.endsWith('-claim'))
    .map(({ rule, message }) => `${rule}: ${message}`);
}

test('a false "passes" binds though the base fails too, and a lack or a refusal does not', async () => {
  const base = scripts({ test: runTests, audit: 'exit 3', e2e: 'no-such-browser', deploy: 'exit 1' });
  const description = ['npm test', 'npm run audit', 'npm run e2e', 'npm run deploy']
    .map((run) => `- \`${run}\` passes`)
    .join('\n');
  const report = await verifyShop(base, keepPrice, { description });
  expect(brief(report)).toEqual(['NEEDS_WORK', 'false-claim']);
  expect(report.findings[0].message).toContain('npm run audit');
  expect(statuses(report)).toEqual(['verified', 'contradicted', 'unchecked', 'unchecked']);
});

test('a test that fails under `|| true` contradicts a named command', async () => {
  const base = { ...scripts({ test: `${runTests} || true` }), ...redTest };
  const report = await verifyShop(base, keepPrice, { description: '`npm test` passes.' });
  expect(claimFindings(report)).toEqual([expect.stringMatching(/^false-claim: .*was always red/)]);
});

test('beside an old failure, vague and stale claims are advice, and true ones are verified', async () => {
  const added = { 'test/new.test.js': testFile({ 'one costs five': 'assert.equal(price(1), 5);' }) };
  const description = [
    'All tests pass.',
    'The added tests pass.',
    '`npm test`: 2 passed, 1 failed.',
    '`npm test`: 9 passed, 1 failed.',
    '`test/old.test.js` fails on main too.',
  ].join('\n\n');
  const report = await verifyShop(redTest, added, { description });
  expect(report.verdict).toBe('PASS_WITH_ISSUES');
  expect(statuses(report)).toEqual(['contradicted', 'verified', 'verified', 'contradicted', 'verified']);
});

test('an added test that fails contradicts both "the new tests pass" and "fails on the base too"', async () => {
  const report = await verifyShop({}, redTest, { description: 'The new tests pass.\n\n`npm test` fails on main too.' });
  expect(claimFindings(report)).toEqual([
    expect.stringMatching(/^false-claim: .*the added tests pass/),
    expect.stringMatching(/^inaccurate-claim: .*passes on the base/),
  ]);
});

test('a command that passes when run again is not contradicted', async () => {
  const head = { commit: 'head', command: { run: 'npm run check', timeoutMs: 1, junit: [] } };
  const outcome = { timedOut: false, output: '', wallMs: 1, setupFailed: false, runners: [], tests: [] };
  const run = async ({ repeat }) => ({ ...outcome, exitCode: repeat ? 0 : 1 });
  expect(await checkPasses({} as never, { sides: { head }, run } as never)).toMatchObject({ status: 'unchecked' });
});

test('paths are checked against the trees, and templates and inherited lines bind nobody', async () => {
  const [asked, inherited] = ['`src/price.js` is unchanged.', 'No changes to `src/*.js`.'];
  const base = { [POLICY]: 'report: REPORT.md\n', '.github/pull_request_template.md': asked, 'REPORT.md': inherited };
  const written = ['`src/` was not touched.', '`test/` was not touched.', 'Added `docs/plan.md`.', 'Added `res.json`.'];
  const head = { ...keepPrice, 'REPORT.md': [inherited, ...written].join('\n\n') };
  const report = await verifyShop(base, head, { description: asked });
  expect(statuses(report)).toEqual(['unchecked', 'contradicted', 'verified', 'contradicted']);
  expect(claimFindings(report)).toEqual([
    'false-claim: REPORT.md says that src/ was not touched, but src/price.js was modified.',
    'inaccurate-claim: REPORT.md says that docs/plan.md exists, but the head has no docs/plan.md.',
  ]);
});

test('an edited description runs only the newly claimed command, and at most eight are started', async () => {
  const names = Array.from({ length: 9 }, (_, index) => `check${index}`);
  const base = scripts({ test: runTests, ...Object.fromEntries(names.map((name) => [name, 'true'])) });
  const [repo, settings] = [pullRequest({ ...shop, ...base }, keepPrice), operator()];
  async function ranFor(claimed: string[]) {
    const ran: string[] = [];
    const description = claimed.map((name) => `- \`npm run ${name}\` passes`).join('\n');
    const progress = (activity) => ran.push(...(/^running (.*) on/.exec(activity)?.slice(1) ?? []));
    await verify({ repo, title: 'Change', description }, { operator: settings, mode: 'solo', progress });
    return ran;
  }
  expect(await ranFor(['test'])).toEqual(['npm test']);
  expect(await ranFor(['test', ...names])).toEqual(names.slice(0, 8).map((name) => `npm run ${name}`));
});

test("a model's claim counts only if it quotes the author, and binds only without a hedge", async () => {
  const claim = (quote, subject) => ({ quote, subject, kind: 'passes', passed: null });
  const claims = [
    claim('Smooth sailing all through `npm run a`', 'npm run a'),
    claim('`npm run b` has two failures', 'npm run b'),
    claim('`npm run c` is a delight', 'npm run c'),
    claim('Smooth sailing all through', 'npm run c'),
  ];
  const primary = scriptedJudge('scripted', { claims: { claims } });
  const base = scripts({ test: runTests, a: 'exit 1', b: 'exit 1', c: 'exit 1' });
  const repo = pullRequest({ ...shop, ...base }, keepPrice);
  const options = { operator: operator(), mode: 'solo' as const, models: { primary } };
  const silent = await verify({ repo, title: 'Change' }, options);
  expect(silent.checks.find(({ id }) => id === 'claims')?.status).toBe('skipped');
  expect(primary.tasks()).not.toContain('claims');
  const description =
    'Smooth sailing all through `npm run a`. `npm run b` has two failures.\n\n> `npm run c` is a delight';
  const report = await verify({ repo, title: 'Change', description }, options);
  expect(statuses(report)).toEqual(['contradicted', 'unchecked']);
  expect(claimFindings(report)).toEqual([expect.stringMatching(/^false-claim: .*npm run a/)]);
});

describe('in a monorepo whose check fails at the root', () => {
  const part = (name: string, check?: string) => manifest({ name, scripts: { check } });
  const base = {
    'package.json': manifest({ workspaces: ['packages/*'], scripts: { check: 'exit 1' } }),
    'packages/good/package.json': part('@shop/till', 'true'),
    'packages/bad/package.json': part('bad', 'exit 1'),
    'packages/plain/package.json': part('plain'),
    'site/package.json': part('site', 'true'),
  };
  const PASSES = '`npm run check` passes.';

  test.each([
    ['packages/good', PASSES, 'unchecked'],
    ['site', PASSES, 'unchecked'],
    ['packages/plain', `@shop/till: ${PASSES}`, 'unchecked'],
    ['packages/plain', `## good\n\n${PASSES}`, 'unchecked'],
    ['packages/plain', '`cd packages/good && npm run check` passes.', 'verified'],
    ['packages/good', '`cd ./packages/bad/ && npm run check` passes.', 'contradicted'],
    ['packages/good', '`npm run check` passes at the root.', 'contradicted'],
    ['packages/bad', PASSES, 'contradicted'],
    ['packages/plain', PASSES, 'contradicted'],
  ])('a change in %s that says %j is %s', async (dir, description, status) => {
    const repo = pullRequest(base, { [`${dir}/src/a.js`]: '' });
    const { claims, observations } = await withContext({ repo, title: 'Change', description }, audit);
    expect(claims).toMatchObject([{ status }]);
    expect(observations.map(({ effect }) => effect)).toEqual(status === 'contradicted' ? ['binding'] : []);
  });
});
